#pragma once

#include <initializer_list>
#include <string_view>

#include "pg/bridge/server.h"

namespace coa::pg {

// Raises unless the jsonb argument is null or an object with only these keys.
void checkOptions(FunctionCallInfo fcinfo, int index, std::initializer_list<std::string_view> known);

}  // namespace coa::pg
