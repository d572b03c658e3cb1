#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "schema/type.h"

namespace coa::rewrite {

// A string parameter as input for a date or time type, unless that cannot hold it. It may be written as in XSD or as
// PostgreSQL prints it. Raises if it is no date or time at all, which would otherwise just match nothing.
std::optional<std::string> looseTimeInput(std::string_view text, schema::TypeKind kind);

}  // namespace coa::rewrite
