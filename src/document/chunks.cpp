#include "document/chunks.h"

#include <algorithm>
#include <initializer_list>

#include "base/cancellation.h"
#include "text/clip.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::document {
namespace {

constexpr std::size_t kHeadingBytes = 300;

// Where to cut so that no more than `room` bytes come first: after a paragraph, or else a sentence, line or word.
std::size_t bestCut(std::string_view text, std::size_t room) {
  if (text.size() <= room) {
    return text.size();
  }
  for (const std::string_view mark : {"\n\n", ".\n", ". ", "。", "\n", " "}) {
    const std::size_t found = text.substr(0, room).rfind(mark);
    if (found != std::string_view::npos && found >= room / 2) {
      // A table's row or a glossary's line is worth keeping whole.
      const std::size_t line = mark == ". " ? text.substr(0, room).rfind('\n') : std::string_view::npos;
      const bool isRow = line != std::string_view::npos && line >= room / 2 && isTableRow(text.substr(line, room));
      return isRow ? line : found + mark.size();
    }
  }
  return text::firstBytes(text, room).size();
}

// Cuts a section into chunks of about equal size, so that none is a stray last line.
void addSection(std::string_view text, const Chunk& place, std::vector<Chunk>& chunks) {
  std::size_t offset = place.start;
  while (true) {
    base::checkpoint();
    const std::size_t blanks = text.find_first_not_of(text::kBlanks);
    if (blanks == std::string_view::npos) {
      return;
    }
    text.remove_prefix(blanks);
    offset += blanks;
    const std::size_t room =
        text.size() > kChunkBytes && text.size() < kChunkBytes * 3 / 2 ? text.size() * 2 / 3 : kChunkBytes;
    const std::string_view piece = text::withoutTrailing(text.substr(0, bestCut(text, room)));
    const std::size_t end = offset + text::countCharacters(piece);
    chunks.push_back({place.heading, place.page, offset, end, std::string(piece)});
    text.remove_prefix(piece.size());
    offset = end;
  }
}

std::string pathOf(const std::vector<const Block*>& headings) {
  std::string path;
  for (const Block* heading : headings) {
    path += (path.empty() ? "" : " > ") + heading->text.substr(0, bestCut(heading->text, kHeadingBytes));
  }
  path.resize(bestCut(path, kHeadingBytes * 2));
  return path;
}

}  // namespace

ChunkedText cutIntoChunks(const std::vector<Block>& blocks) {
  ChunkedText result;
  std::vector<const Block*> headings;
  std::size_t offset = 0;
  for (auto block = blocks.begin(); block != blocks.end();) {
    std::string section;
    const int page = block->page;
    // A heading with nothing of its own goes with the one below it.
    for (int above = 0; block != blocks.end() && block->page == page && block->level > above; ++block) {
      above = block->level;
      std::erase_if(headings, [&](const Block* heading) { return heading->level >= above; });
      headings.push_back(&*block);
      section += block->text + "\n\n";
    }
    for (; block != blocks.end() && block->page == page && block->level <= 0; ++block) {
      section += block->text + "\n\n";
    }
    addSection(std::string_view(section).substr(0, section.size() - 2),
               {.heading = pathOf(headings), .page = page, .start = offset}, result.chunks);
    offset += text::countCharacters(section);
    result.text += section;
  }
  result.text.resize(result.text.size() - std::min<std::size_t>(result.text.size(), 2));
  return result;
}

std::vector<Chunk> cutIntoChunks(std::string_view text) {
  std::vector<Chunk> chunks;
  addSection(text, {}, chunks);
  return chunks;
}

}  // namespace coa::document
