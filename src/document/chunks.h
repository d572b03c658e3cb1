#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "document/block.h"

namespace coa::document {

// About 230 English words, which small embedding models take whole.
inline constexpr std::size_t kChunkBytes = 1400;

struct Chunk {
  std::string heading;  // With those above it, as in "Motors > Noise".
  int page = 0;
  std::size_t start = 0;  // In characters of the document's text.
  std::size_t end = 0;
  std::string text;
};

struct ChunkedText {
  std::string text;  // The blocks, with a blank line between them.
  std::vector<Chunk> chunks;
};

// A chunk stays within one section and one page, and holds whole paragraphs where they fit. A section's first chunk
// starts with its heading.
ChunkedText cutIntoChunks(const std::vector<Block>& blocks);
// The same for text that has no headings or pages.
std::vector<Chunk> cutIntoChunks(std::string_view text);

}  // namespace coa::document
