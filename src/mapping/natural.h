#pragma once

#include <string_view>

#include "schema/type.h"

namespace coa::mapping {

// R2RML's natural datatype for a SQL type.
std::string_view naturalDatatype(schema::TypeKind kind);

}  // namespace coa::mapping
