#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coa::metric::interchange {

struct Token {
  enum class Kind : std::uint8_t { Word, QuotedWord, String, Number, Symbol, End };

  Kind kind = Kind::End;
  std::string space;      // What stands before it, less comments.
  std::string text;       // As written.
  std::string value;      // Of a word in lower case, and of quoted text without its quotes.
  std::size_t close = 0;  // Of an opening bracket: where it closes.

  bool is(std::string_view word) const { return (kind == Kind::Word || kind == Kind::Symbol) && value == word; }
  bool isName() const { return kind == Kind::Word || kind == Kind::QuotedWord; }
};

// Reading past either end gives an End token.
class Tokens {
 public:
  explicit Tokens(std::string_view sql);

  std::size_t size() const { return tokens_.size(); }
  const Token& operator[](std::size_t index) const { return index < tokens_.size() ? tokens_[index] : end_; }
  // The token after this one, or after its closing bracket.
  std::size_t next(std::size_t index) const { return ((*this)[index].is("(") ? (*this)[index].close : index) + 1; }
  std::string text(std::size_t from, std::size_t to) const;

 private:
  std::vector<Token> tokens_;
  Token end_;
};

void checkSqlSize(std::string_view sql);

}  // namespace coa::metric::interchange
