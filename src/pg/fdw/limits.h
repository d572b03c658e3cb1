#pragma once

#include <cstddef>

namespace coa::pg {

// The combinations of dimension values that a join or subquery may let through. They go into the metric query's text.
inline constexpr std::size_t kMostMatchedValues = 1'000'000;

}  // namespace coa::pg
