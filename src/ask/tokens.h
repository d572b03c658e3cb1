#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// A question as it was typed, for matching it against a query's constants. Only case and spacing are folded: a value
// that differs in anything else is another value.
namespace coa::ask {

struct Token {
  std::string key;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool isSymbol = false;
  bool isNumeric = false;  // Digits with the marks between them, as in 1,200.50 and 2024-03-01.
  bool continuesWord = false;
  bool followsQuote = false;
  bool precedesQuote = false;
};

class Tokens {
 public:
  explicit Tokens(std::string_view text);

  std::size_t size() const { return tokens_.size(); }
  const Token& operator[](std::size_t index) const { return tokens_[index]; }
  std::string span(std::size_t first, std::size_t last) const;
  std::vector<std::string> keys() const;
  // Drops the marks that end a sentence.
  Tokens withoutFinalMarks() &&;

  // Where each occurrence of the phrase starts.
  std::vector<std::size_t> find(const Tokens& phrase) const;
  bool contains(std::string_view phrase) const { return !find(Tokens(phrase)).empty(); }

 private:
  std::string text_;
  std::vector<Token> tokens_;
};

// "1,200.50" as SQL and SPARQL write it.
std::optional<std::string> plainNumber(std::string_view typed);
// The number that a text starts with, such as the year of a date, or else 0.
double leadingNumber(std::string_view text);
// A number as the server prints it. Nothing for a null.
std::optional<double> numberIn(const std::optional<std::string>& cell);
// YYYY-MM-DD, and perhaps more.
bool startsWithDate(std::string_view text);

}  // namespace coa::ask
