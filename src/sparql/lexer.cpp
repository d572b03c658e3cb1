#include "sparql/lexer.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "rdf/iri.h"
#include "text/unicode.h"

namespace coa::sparql {
namespace {

// Character classes, as bits.
constexpr std::uint8_t kLetter = 1;
constexpr std::uint8_t kWideLetter = 2;
constexpr std::uint8_t kDigit = 4;
constexpr std::uint8_t kUnderscore = 8;
constexpr std::uint8_t kHyphen = 16;
constexpr std::uint8_t kCombining = 32;
constexpr std::uint8_t kHexDigit = 64;
constexpr std::uint8_t kInIri = 128;

constexpr std::uint8_t kPrefixStart = kLetter | kWideLetter;
constexpr std::uint8_t kNameStart = kPrefixStart | kUnderscore | kDigit;
constexpr std::uint8_t kInVariable = kNameStart | kCombining;
constexpr std::uint8_t kInName = kInVariable | kHyphen;

constexpr auto kByteClasses = [] {
  std::array<std::uint8_t, 256> classes{};
  const auto mark = [&classes](char first, char last, std::uint8_t bits) {
    for (char c = first; c <= last; ++c) {
      classes[c] |= bits;
    }
  };
  mark('a', 'z', kLetter);
  mark('A', 'Z', kLetter);
  mark('a', 'f', kHexDigit);
  mark('A', 'F', kHexDigit);
  mark('0', '9', kDigit | kHexDigit);
  mark('_', '_', kUnderscore);
  mark('-', '-', kHyphen);
  for (std::size_t byte = 0; byte < classes.size(); ++byte) {
    classes[byte] |= rdf::isIriCharacter(static_cast<char>(byte)) ? kInIri : 0;
  }
  return classes;
}();

bool byteIs(char byte, std::uint8_t classes) { return (kByteClasses[static_cast<std::uint8_t>(byte)] & classes) != 0; }

bool isWide(char byte) { return static_cast<std::uint8_t>(byte) >= 0x80; }

struct WideRange {
  UChar32 first;
  UChar32 last;
  std::uint8_t classes;
};

constexpr auto kWideRanges = std::to_array<WideRange>({
    {0xB7, 0xB7, kCombining},
    {0xC0, 0xD6, kWideLetter},
    {0xD8, 0xF6, kWideLetter},
    {0xF8, 0x2FF, kWideLetter},
    {0x300, 0x36F, kCombining},
    {0x370, 0x37D, kWideLetter},
    {0x37F, 0x1FFF, kWideLetter},
    {0x200C, 0x200D, kWideLetter},
    {0x203F, 0x2040, kCombining},
    {0x2070, 0x218F, kWideLetter},
    {0x2C00, 0x2FEF, kWideLetter},
    {0x3001, 0xD7FF, kWideLetter},
    {0xF900, 0xFDCF, kWideLetter},
    {0xFDF0, 0xFFFD, kWideLetter},
    {0x10000, 0xEFFFF, kWideLetter},
});

std::size_t wideCharacterLength(std::string_view text, std::uint8_t classes) {
  UChar32 c = 0;
  std::size_t length = 0;
  U8_NEXT(text.data(), length, text.size(), c);  // NOLINT: ICU's macro
  const auto* range = std::ranges::lower_bound(kWideRanges, c, {}, &WideRange::last);
  return range != kWideRanges.end() && c >= range->first && (range->classes & classes) != 0 ? length : 0;
}

bool isOneOf(char c, std::string_view set) { return set.find(c) != std::string_view::npos; }

std::string_view hintForStrayToken(const Token& token, std::string_view text) {
  if (token.kind == TokenKind::Symbol && token.text == "<") {
    return "An IRI ends with \">\" and has no spaces, quotes, braces or backslashes.";
  }
  if (token.kind == TokenKind::Symbol && !text::isAscii(token.text)) {
    return "Typographic quotes and non-breaking spaces, as word processors write them, must become plain ones.";
  }
  if (text.find_first_of("{?$") == std::string_view::npos && text::toUpper(text).find("FROM") != std::string::npos) {
    return "This looks like SQL. A SPARQL query reads like: SELECT ?name WHERE { ?x :name ?name }";
  }
  return {};
}

}  // namespace

Lexer::Lexer(const Source& source) : source_(source), text_(source.text()), position_(source.start()) { advance(); }

void Lexer::advance() {
  if (++tokensSinceCheckpoint_ == 0) {
    base::checkpoint();
  }
  previousEnd_ = position_;
  skipSpace();
  token_.offset = position_;
  token_.kind = scan();
  token_.text = {text_.data() + token_.offset, position_ - token_.offset};
}

void Lexer::expectKeyword(std::string_view keyword) {
  if (!takeKeyword(keyword)) {
    throw expected(keyword);
  }
}

base::Error Lexer::expected(std::string_view wanted) const {
  const bool ended = at(TokenKind::End);
  const std::string found = ended ? "the end of the query" : quoteExcerpt(token_.text);
  return source_.syntaxError(ended ? previousEnd_ : offset(), "expected " + std::string(wanted) + " but found " + found)
      .withHint(std::string(hintForStrayToken(token_, text_)));
}

bool Lexer::spells(std::string_view keyword) const {
  return std::ranges::equal(token_.text, keyword,
                            [](char written, char upper) { return (written | 0x20) == (upper | 0x20); });
}

// 0 when the character there is in none of the classes.
inline std::size_t Lexer::characterLength(std::size_t position, std::uint8_t classes) const {
  const char byte = peek(position);
  if (byteIs(byte, classes)) {
    return 1;
  }
  return isWide(byte) ? wideCharacterLength(text_.substr(position), classes) : 0;
}

inline std::size_t Lexer::skipAll(std::size_t position, std::uint8_t classes) const {
  while (const std::size_t length = characterLength(position, classes)) {
    position += length;
  }
  return position;
}

// Dots may stand inside a name, but not at its end.
std::size_t Lexer::skipDottedName(std::size_t position) const {
  std::size_t end = skipAll(position, kInName);
  for (position = end; peek(position) == '.';) {
    const std::size_t afterDot = position + 1;
    position = skipAll(afterDot, kInName);
    end = position > afterDot ? position : end;
  }
  return end;
}

std::size_t Lexer::skipLocalName(std::size_t position) const {
  const std::size_t start = position;
  std::size_t end = start;
  while (true) {
    const char c = peek(position);
    if (const std::size_t length = characterLength(position, position == start ? kNameStart : kInName)) {
      position = skipAll(position + length, kInName);
    } else if (c == ':' || (c == '.' && position != start)) {
      ++position;
    } else if (c == '%' && byteIs(peek(position + 1), kHexDigit) && byteIs(peek(position + 2), kHexDigit)) {
      position += 3;
    } else if (c == '\\' && isOneOf(peek(position + 1), "_~.-!$&'()*+,;=/?#@%")) {
      position += 2;
    } else {
      return end;
    }
    end = c == '.' ? end : position;
  }
}

std::size_t Lexer::skipExponent(std::size_t position) const {
  if (peek(position) != 'e' && peek(position) != 'E') {
    return position;
  }
  const std::size_t digits = position + (isOneOf(peek(position + 1), "+-") ? 2 : 1);
  return byteIs(peek(digits), kDigit) ? skipAll(digits, kDigit) : position;
}

inline void Lexer::skipSpace() {
  while (true) {
    const char c = peek(position_);
    if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
      ++position_;
    } else if (c == '#') {
      position_ = std::min(text_.find_first_of("\r\n", position_), text_.size());
    } else {
      return;
    }
  }
}

inline TokenKind Lexer::scan() {
  switch (const char c = peek(position_)) {
    case '\0':
      return TokenKind::End;
    case '?':
    case '$':
      return scanVariable();
    case '<':
      return scanIri();
    case ':':
      position_ = skipLocalName(position_ + 1);
      return TokenKind::PrefixedName;
    case '_':
      return scanBlankLabel();
    case '"':
    case '\'':
      return scanString();
    case '@':
      return scanLanguageTag();
    case '+':
    case '-':
    case '.':
      return scanNumber();
    default:
      if (byteIs(c, kDigit)) {
        return scanNumber();
      }
      return characterLength(position_, kPrefixStart) != 0 ? scanName() : scanSymbol();
  }
}

// Any other character is a symbol too, so that the parser can say what it expected in its place.
TokenKind Lexer::scanSymbol() {
  const char first = peek(position_++);
  const char second = peek(position_);
  if ((second == '=' && isOneOf(first, "<>!")) || (second == first && isOneOf(first, "&|^"))) {
    ++position_;
  }
  while (isWide(first) && text::isContinuationByte(peek(position_))) {
    ++position_;
  }
  return TokenKind::Symbol;
}

TokenKind Lexer::scanVariable() {
  if (characterLength(position_ + 1, kNameStart) == 0) {
    return scanSymbol();
  }
  position_ = skipAll(position_ + 1, kInVariable);
  return TokenKind::Var;
}

TokenKind Lexer::scanIri() {
  const std::size_t end = skipAll(position_ + 1, kInIri);
  if (peek(end) != '>') {
    return scanSymbol();
  }
  position_ = end + 1;
  return TokenKind::Iri;
}

TokenKind Lexer::scanName() {
  if (position_ >= noPrefixUntil_) {
    const std::size_t end = skipDottedName(position_);
    if (peek(end) == ':') {
      position_ = skipLocalName(end + 1);
      return TokenKind::PrefixedName;
    }
    noPrefixUntil_ = end;
  }
  position_ = skipAll(position_, kInVariable);
  return TokenKind::Word;
}

TokenKind Lexer::scanBlankLabel() {
  if (peek(position_ + 1) != ':' || characterLength(position_ + 2, kNameStart) == 0) {
    return scanSymbol();
  }
  position_ = skipDottedName(position_ + 2);
  return TokenKind::BlankLabel;
}

TokenKind Lexer::scanString() {
  const char quote = peek(position_);
  const auto tripledAt = [&](std::size_t at) { return peek(at + 1) == quote && peek(at + 2) == quote; };
  const bool isLong = tripledAt(position_);
  const std::size_t quotes = isLong ? 3 : 1;
  for (std::size_t at = position_ + quotes; at < text_.size(); ++at) {
    const char c = text_[at];
    if (c == quote && (!isLong || tripledAt(at))) {
      position_ = at + quotes;
      return TokenKind::String;
    }
    if (!isLong && (c == '\n' || c == '\r')) {
      break;
    }
    at += c == '\\' ? 1 : 0;
  }
  throw source_.syntaxError(position_, "the string is never closed")
      .withHint("A string of several lines needs three quotes at each end.");
}

TokenKind Lexer::scanLanguageTag() {
  if (!byteIs(peek(position_ + 1), kLetter)) {
    return scanSymbol();
  }
  position_ = skipAll(position_ + 1, kLetter);
  while (peek(position_) == '-' && byteIs(peek(position_ + 1), kLetter | kDigit)) {
    position_ = skipAll(position_ + 1, kLetter | kDigit);
  }
  return TokenKind::LanguageTag;
}

TokenKind Lexer::scanNumber() {
  const std::size_t start = position_ + (peek(position_) == '+' || peek(position_) == '-' ? 1 : 0);
  std::size_t end = skipAll(start, kDigit);
  TokenKind kind = TokenKind::Integer;
  if (peek(end) == '.' && (byteIs(peek(end + 1), kDigit) || (end > start && skipExponent(end + 1) > end + 1))) {
    end = skipAll(end + 1, kDigit);
    kind = TokenKind::Decimal;
  }
  if (end == start) {
    return scanSymbol();
  }
  position_ = skipExponent(end);
  return position_ > end ? TokenKind::Double : kind;
}

std::string Lexer::unquote(const Token& string) const {
  constexpr std::string_view kEscapeLetters = "tbnrf\"'\\";
  constexpr std::string_view kEscapeValues = "\t\b\n\r\f\"'\\";
  const std::size_t quotes = string.text.size() >= 6 && string.text[1] == string.text[0] ? 3 : 1;
  std::string_view rest = string.text.substr(quotes, string.text.size() - 2 * quotes);
  std::string value;
  for (std::size_t slash = rest.find('\\'); slash != std::string_view::npos; slash = rest.find('\\')) {
    value += rest.substr(0, slash);
    rest.remove_prefix(slash);
    const std::size_t letter = kEscapeLetters.find(rest[1]);
    const std::optional<CodePointEscape> escape = readCodePointEscape(rest);
    const auto at = static_cast<std::size_t>(rest.data() - text_.data());
    if (letter != std::string_view::npos) {
      value += kEscapeValues[letter];
    } else if (!escape) {
      throw source_.syntaxError(at, "invalid escape in a string").withHint(R"(Write a backslash twice, as in "\\d+".)");
    } else if (escape->isCharacter()) {
      escape->appendTo(value);
    } else {
      throw source_.syntaxError(at, quoteExcerpt(rest.substr(0, escape->length)) + " is not a character of text")
          .withHint(R"(NUL and surrogates are not allowed. Past \uFFFF, write \U and eight digits.)");
    }
    rest.remove_prefix(escape ? escape->length : 2);
  }
  value += rest;
  return value;
}

}  // namespace coa::sparql
