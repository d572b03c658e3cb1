#pragma once

#include <algorithm>
#include <cstddef>
#include <string_view>

#include "text/unicode.h"

// The start or end of a text, cut between two characters. Bytes that are not UTF-8 are safe to pass.
namespace coa::text {

// At most so many.
inline std::string_view firstBytes(std::string_view text, std::size_t count) {
  std::size_t end = std::min(count, text.size());
  while (end > 0 && end < text.size() && isContinuationByte(text[end])) {
    --end;
  }
  return text.substr(0, end);
}

inline std::string_view firstCharacters(std::string_view text, std::size_t count) {
  std::size_t end = 0;
  while (end < text.size() && (isContinuationByte(text[end]) || count-- > 0)) {
    ++end;
  }
  return text.substr(0, end);
}

inline std::string_view lastCharacters(std::string_view text, std::size_t count) {
  std::size_t start = text.size();
  while (start > 0 && count > 0) {
    count -= isContinuationByte(text[--start]) ? 0 : 1;
  }
  return text.substr(start);
}

}  // namespace coa::text
