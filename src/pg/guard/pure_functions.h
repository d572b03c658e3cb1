#pragma once

#include <string_view>

namespace coa::pg {

// Whether the built-in functions of this name compute only from their arguments, the clock of the statement and the
// settings for formats.
bool isPureFunctionName(std::string_view name);

}  // namespace coa::pg
