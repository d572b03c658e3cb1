#pragma once

#include <cstddef>

// docs/limits.md lists these for users.
namespace coa::limits {

inline constexpr std::size_t kShapesBytes = std::size_t{64} << 20;
inline constexpr std::size_t kShapeNesting = 64;
inline constexpr std::size_t kShapeUses = 10000;  // Under one shape with targets, with shared shapes written out.
inline constexpr std::size_t kPathSteps = 1000;   // With shared and optional steps written out.
inline constexpr std::size_t kReportBytes = std::size_t{256} << 20;

}  // namespace coa::limits
