#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"

namespace coa::sparql {

struct CodePointEscape {
  char32_t value = 0;
  std::size_t length = 0;

  bool isCharacter() const { return value != 0 && value <= 0x10FFFF && (value < 0xD800 || value > 0xDFFF); }
  void appendTo(std::string& out) const;
};

// The \uXXXX or \UXXXXXXXX that the text starts with.
std::optional<CodePointEscape> readCodePointEscape(std::string_view text);

// Quoted for a message, and cut short when long.
std::string quoteExcerpt(std::string_view text);

// A query's text with its code point escapes decoded, and errors that point into the text as written.
// An escape that could end a string, an IRI or a comment stays encoded, so that escaped data is always data.
class Source {
 public:
  explicit Source(std::string_view written);

  std::string_view text() const { return shifts_.empty() ? written_ : decoded_; }
  // Past any byte order mark.
  std::size_t start() const;
  // All other offsets are into text().
  std::size_t writtenOffset(std::size_t offset) const { return shifts_.empty() ? offset : shifted(offset); }

  base::Error syntaxError(std::size_t offset, const std::string& problem) const;
  base::Error error(std::string_view sqlState, std::size_t offset, const std::string& problem) const;

 private:
  // Where an escape ends, in each text.
  struct Shift {
    std::size_t decoded = 0;
    std::size_t written = 0;
  };

  void decodeEscapes();
  std::size_t shifted(std::size_t offset) const;

  std::string_view written_;
  std::string decoded_;
  std::vector<Shift> shifts_;
};

}  // namespace coa::sparql
