#include "text/unicode.h"

#include <unicode/bytestream.h>
#include <unicode/casemap.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include <algorithm>

#include "base/error.h"

namespace coa::text {
namespace {

// Moves the 26 ASCII letters that start at `from` to those that start at `to`.
std::string shiftLetters(std::string_view text, char from, char to) {
  std::string out(text);
  for (char& c : out) {
    if (c >= from && c < from + 26) {
      c = static_cast<char>(c - from + to);
    }
  }
  return out;
}

template <class Mapping>
std::string mapCase(std::string_view text, Mapping mapping) {
  std::string out;
  icu::StringByteSink<std::string> sink(&out, static_cast<std::int32_t>(text.size()));
  UErrorCode status = U_ZERO_ERROR;
  mapping(icu::StringPiece(text), sink, status);
  if (U_FAILURE(status) != 0) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "could not change the case of a string")
        .withDetail(std::string("ICU reported ") + u_errorName(status) + ".");
  }
  return out;
}

}  // namespace

std::string toLower(std::string_view text) {
  if (isAscii(text)) {
    return shiftLetters(text, 'A', 'a');
  }
  return mapCase(text, [](icu::StringPiece source, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToLower("", 0, source, sink, nullptr, status);
  });
}

std::string toUpper(std::string_view text) {
  if (isAscii(text)) {
    return shiftLetters(text, 'a', 'A');
  }
  return mapCase(text, [](icu::StringPiece source, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8ToUpper("", 0, source, sink, nullptr, status);
  });
}

std::string foldCase(std::string_view text) {
  if (isAscii(text)) {
    return shiftLetters(text, 'A', 'a');
  }
  return mapCase(text, [](icu::StringPiece source, icu::ByteSink& sink, UErrorCode& status) {
    icu::CaseMap::utf8Fold(0, source, sink, nullptr, status);
  });
}

bool isAscii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return static_cast<unsigned char>(c) < 0x80; });
}

std::size_t countCharacters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, isContinuationByte);
}

std::size_t countColumns(std::string_view text) {
  std::size_t columns = 0;
  for (std::size_t position = 0; position < text.size();) {
    UChar32 c = 0;
    U8_NEXT_OR_FFFD(text.data(), position, text.size(), c);  // NOLINT: ICU's macro
    if (u_charType(c) != U_NON_SPACING_MARK) {
      const std::int32_t width = u_getIntPropertyValue(c, UCHAR_EAST_ASIAN_WIDTH);
      columns += width == U_EA_WIDE || width == U_EA_FULLWIDTH ? 2 : 1;
    }
  }
  return columns;
}

}  // namespace coa::text
