#pragma once

#include <optional>
#include <string>

#include "ask/answer.h"

namespace coa::ask {

// A Vega-Lite spec with the rows inside it, where a picture suits them: a measure over time, a measure by category,
// or two measures against each other.
std::optional<std::string> chartOf(const Answer& answer);

}  // namespace coa::ask
