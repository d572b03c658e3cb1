#pragma once

#include <cstddef>

// docs/limits.md lists these for users.
namespace coa::limits {

inline constexpr std::size_t kFileBytes = std::size_t{64} << 20;
inline constexpr std::size_t kUnpackedPartBytes = std::size_t{128} << 20;  // Of one file inside a DOCX.
inline constexpr std::size_t kExtractedBytes = std::size_t{16} << 20;
inline constexpr std::size_t kExtractedBlocks = 300000;
inline constexpr std::size_t kExtractedHeadings = 30000;
inline constexpr std::size_t kExtractorMemoryBytes = std::size_t{2} << 30;
inline constexpr int kMarkupNesting = 1000;
inline constexpr std::size_t kSearchCharacters = 4000;

}  // namespace coa::limits
