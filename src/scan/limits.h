#pragma once

#include <cstddef>

// docs/discovery.md states those that a user can notice.
namespace coa::scan::limits {

inline constexpr std::size_t kSampleRows = 2000;      // To weigh one join. A scan has the option "sample_rows".
inline constexpr std::size_t kSampleCells = 1000000;  // A very wide table gives fewer rows.
inline constexpr std::size_t kSampleBlocks = 128;
inline constexpr std::size_t kSparseSampleBlocks = 2048;  // A second try, when those held few rows.
inline constexpr std::size_t kValueCharacters = 100;
inline constexpr std::size_t kDomainValues = 20;
inline constexpr std::size_t kExamples = 3;

inline constexpr int kTableMilliseconds = 10000;
inline constexpr int kViewMilliseconds = 1000;

inline constexpr std::size_t kProbedValues = 256;
inline constexpr std::size_t kProbeBlocks = 32;
inline constexpr std::size_t kUnindexedParentBlocks = 2048;  // A larger one is not searched for a child's values.
inline constexpr std::size_t kParentsByName = 16;
inline constexpr std::size_t kParentsByValue = 8;
inline constexpr std::size_t kProbesPerColumn = 3;

inline constexpr std::size_t kTellingRows = 20;  // Fewer are often unique by chance.
inline constexpr std::size_t kKeyColumns = 6;    // The first so many that could be are tried as parts of a key.
inline constexpr std::size_t kRuleColumns = 8;

inline constexpr std::size_t kLookupRows = 500;
inline constexpr std::size_t kLookupColumns = 8;
inline constexpr std::size_t kMeanings = 100;
inline constexpr std::size_t kClassesPerColumn = 8;
inline constexpr std::size_t kMetricsPerTable = 3;

}  // namespace coa::scan::limits
