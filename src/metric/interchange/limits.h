#pragma once

#include <cstddef>

// docs/limits.md lists these for users.
namespace coa::limits {

inline constexpr std::size_t kMetricDocumentBytes = std::size_t{16} << 20;  // Also with its aliases written out.
inline constexpr std::size_t kMetricDocumentValues = 1000000;               // Likewise.
inline constexpr std::size_t kMetricDocumentNesting = 64;
inline constexpr std::size_t kImportedJoins = 20000;  // dbt implies one for each pair of models that share an entity.
inline constexpr std::size_t kImportErrorsShown = 100;

}  // namespace coa::limits
