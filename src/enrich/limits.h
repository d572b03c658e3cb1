#pragma once

#include <cstddef>

// docs/enrichment.md lists these for users. Lengths are in characters.
namespace coa::enrich {

inline constexpr std::size_t kDescriptionLength = 300;
inline constexpr std::size_t kPhraseLength = 40;  // Of a label, synonym, tag or term.
inline constexpr std::size_t kPhrases = 4;        // Of each kind, for one table or column.
inline constexpr std::size_t kColumnsPerJoinTable = 100;

}  // namespace coa::enrich
