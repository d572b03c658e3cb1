#pragma once

#include <cstddef>
#include <cstdint>

// docs/limits.md lists these for users.
namespace coa::limits {

inline constexpr std::size_t kMetricQueryColumns = 500;
inline constexpr std::size_t kMetricQueryJoins = 200;  // From one table.
inline constexpr std::size_t kMetricPathsListed = 8;   // To one table.
inline constexpr int kMetricPathSteps = 100000;        // In the search for them.
inline constexpr std::int64_t kMetricSpanUnits = 100000;

}  // namespace coa::limits
