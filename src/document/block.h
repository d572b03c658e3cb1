#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "text/trim.h"

// What coa_extract hands to the backend, as JSON.
namespace coa::document {

// A table's row is one line of its paragraph.
inline constexpr std::string_view kCellSeparator = " | ";

inline bool isTableRow(std::string_view line) { return line.find(kCellSeparator) != std::string_view::npos; }

inline bool endsSentence(std::string_view line) {
  line = text::withoutTrailing(line, "\"')");
  return line.ends_with('.') || line.ends_with('?') || line.ends_with('!') || line.ends_with("。");
}

struct Block {
  std::string text;
  int level = 0;  // Of a heading, from 1. A paragraph has 0.
  int page = 0;   // 0 in a format without pages.
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Block, text, level, page)

struct Content {
  std::string format;
  std::string title;
  int pages = 0;
  std::string warning;  // About text that could not be read.
  std::vector<Block> blocks;
};
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Content, format, title, pages, warning, blocks)

}  // namespace coa::document
