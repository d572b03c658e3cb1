#pragma once

#include <cstddef>

// docs/limits.md lists these for users.
namespace coa::limits {

inline constexpr std::size_t kDeclarationBytes = std::size_t{1} << 20;
inline constexpr std::size_t kDeclarationsInDocument = 1000;
inline constexpr std::size_t kDeclarationEntries = 100;  // In one list or mapping of a declaration.
inline constexpr std::size_t kDeclarationFaults = 100;
inline constexpr int kActionTargets = 1000;  // Each takes a slot of the server's lock table.
inline constexpr int kActionRowsReached = 1000000;
inline constexpr int kActionNesting = 8;

}  // namespace coa::limits
