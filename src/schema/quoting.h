#pragma once

#include <string>
#include <string_view>

#include "schema/table.h"

namespace coa::schema {

// Quoted only where some supported PostgreSQL needs it.
std::string quoteIdentifier(std::string_view name);
std::string quoteTable(const TableName& table);
// Means the same whatever standard_conforming_strings is.
std::string quoteString(std::string_view text);

}  // namespace coa::schema
