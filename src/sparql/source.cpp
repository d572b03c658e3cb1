#include "sparql/source.h"

#include <unicode/utf8.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "base/limits.h"
#include "sparql/parser.h"
#include "text/clip.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::sparql {
namespace {

constexpr std::size_t kExcerptCharacters = 40;

using text::firstCharacters;
using text::lastCharacters;

std::string_view lineBefore(std::string_view text, std::size_t offset) {
  const std::string_view before = text::withoutByteOrderMark(text.substr(0, offset));
  return before.substr(before.find_last_of("\r\n") + 1);
}

std::string_view restOfLine(std::string_view text) { return text.substr(0, text.find_first_of("\r\n")); }

std::string withVisibleSpacing(std::string_view text) {
  std::string out(text);
  std::ranges::replace_if(
      out, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
  return out;
}

// The line starts a line of its own, so that a client's "DETAIL:" does not push it away from the caret.
std::string showPlace(std::string_view text, std::size_t offset) {
  const std::string_view before = lineBefore(text, offset);
  const std::string_view after = restOfLine(text.substr(offset));
  const std::string_view head = lastCharacters(before, kExcerptCharacters);
  const std::string_view tail = firstCharacters(after, kExcerptCharacters);
  const std::string lead = (head.size() < before.size() ? "..." : "") + withVisibleSpacing(head);
  return "The line reads:\n" + lead + withVisibleSpacing(tail) + (tail.size() < after.size() ? "...\n" : "\n") +
         std::string(text::countColumns(lead), ' ') + "^";
}

bool couldEndToken(char32_t c) { return std::u32string_view(U"\"'\\>\n\r").find(c) != std::u32string_view::npos; }

}  // namespace

void CodePointEscape::appendTo(std::string& out) const {
  std::array<char, U8_MAX_LENGTH> bytes{};
  std::size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, value);  // NOLINT: ICU's macro
  out.append(bytes.data(), size);
}

std::optional<CodePointEscape> readCodePointEscape(std::string_view text) {
  const std::size_t length = text.starts_with("\\U") ? 10 : 6;
  if (text.size() < length || (length == 6 && !text.starts_with("\\u"))) {
    return std::nullopt;
  }
  const std::string_view digits = text.substr(2, length - 2);
  std::uint32_t value = 0;
  if (std::from_chars(digits.begin(), digits.end(), value, 16).ptr != digits.end()) {
    return std::nullopt;
  }
  return CodePointEscape{value, length};
}

std::string quoteExcerpt(std::string_view text) {
  const std::string_view shown = firstCharacters(restOfLine(text), kExcerptCharacters);
  return std::string("\"").append(shown).append(shown.size() < text.size() ? "...\"" : "\"");
}

std::string describePlace(std::string_view text, std::size_t offset) {
  offset = std::min(offset, text.size());
  std::size_t line = 1;
  for (std::size_t i = 0; i < offset; ++i) {
    line += text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n") ? 1 : 0;
  }
  const std::size_t column = text::countCharacters(lineBefore(text, offset)) + 1;
  return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

Source::Source(std::string_view written) : written_(written) {
  if (written.size() > limits::kQueryBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "SPARQL query is too long")
        .withDetail("It has " + std::to_string(written.size()) + " bytes, and the limit is " +
                    std::to_string(limits::kQueryBytes) + ".");
  }
  if (const std::size_t nul = written.find('\0'); nul != std::string_view::npos) {
    throw syntaxError(nul, "a query cannot contain the NUL character");
  }
  decodeEscapes();
}

std::size_t Source::start() const { return written_.size() - text::withoutByteOrderMark(written_).size(); }

void Source::decodeEscapes() {
  std::size_t copied = 0;
  for (std::size_t at = written_.find('\\'); at != std::string_view::npos; at = written_.find('\\', at + 2)) {
    const std::optional<CodePointEscape> escape = readCodePointEscape(written_.substr(at));
    if (escape && escape->isCharacter() && !couldEndToken(escape->value)) {
      decoded_ += written_.substr(copied, at - copied);
      escape->appendTo(decoded_);
      copied = at + escape->length;
      shifts_.push_back({decoded_.size(), copied});
    }
  }
  if (!shifts_.empty()) {
    decoded_ += written_.substr(copied);
  }
}

std::size_t Source::shifted(std::size_t offset) const {
  const auto next = std::ranges::upper_bound(shifts_, offset, {}, &Shift::decoded);
  return next == shifts_.begin() ? offset : offset - std::prev(next)->decoded + std::prev(next)->written;
}

base::Error Source::syntaxError(std::size_t offset, const std::string& problem) const {
  const std::size_t at = writtenOffset(offset);
  return base::Error(sqlstate::kSyntaxError,
                     "syntax error in SPARQL at " + describePlace(written_, at) + ": " + problem)
      .withDetail(showPlace(written_, at));
}

base::Error Source::error(std::string_view sqlState, std::size_t offset, const std::string& problem) const {
  const std::size_t at = writtenOffset(offset);
  return base::Error(sqlState, problem + " at " + describePlace(written_, at)).withDetail(showPlace(written_, at));
}

}  // namespace coa::sparql
