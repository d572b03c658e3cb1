#pragma once

#include <cstddef>

// docs/limits.md lists these for users.
namespace coa::reader::limits {

inline constexpr std::size_t kUnits = 160;           // Words and symbols; in Hangul, syllables.
inline constexpr std::size_t kPhrases = 60000;       // Built while parsing one question.
inline constexpr std::size_t kTablesInScope = 40;    // Considered for one question.
inline constexpr std::size_t kJoinsInRoute = 5;      // Between two things that the question names.
inline constexpr std::size_t kLinks = 32000;         // In a version.
inline constexpr std::size_t kEarlierQuestions = 8;  // That a follow-up builds on.
inline constexpr std::size_t kValueWords = 10;       // In a stored value that is not quoted.
inline constexpr int kLookUpMilliseconds = 1000;     // For all the look-ups of one question.
inline constexpr int kSampledRows = 10000;           // Of a large table, read before the whole of it is.

}  // namespace coa::reader::limits
