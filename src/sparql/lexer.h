#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "base/error.h"
#include "sparql/source.h"

namespace coa::sparql {

enum class TokenKind : std::uint8_t {
  End,
  Word,  // A keyword, a built-in function or a mistake.
  Symbol,
  Var,
  Iri,
  PrefixedName,
  BlankLabel,
  String,
  LanguageTag,
  Integer,  // Numbers include their sign.
  Decimal,
  Double,
};

struct Token {
  TokenKind kind = TokenKind::End;
  std::string_view text;
  std::size_t offset = 0;
};

// Reads the terminals of https://www.w3.org/TR/sparql11-query/#grammar, one ahead of the parser.
class Lexer {
 public:
  explicit Lexer(const Source& source);

  const Token& token() const { return token_; }
  std::size_t offset() const { return token_.offset; }
  std::size_t previousEnd() const { return previousEnd_; }

  Token take() {
    const Token taken = token_;
    advance();
    return taken;
  }
  void advance();
  // Leaves the current number without its sign, for where that is an operator.
  void dropSign() {
    token_.text.remove_prefix(1);
    ++token_.offset;
  }

  bool at(TokenKind kind) const { return token_.kind == kind; }
  bool atIri() const { return at(TokenKind::Iri) || at(TokenKind::PrefixedName); }
  bool atNumber() const { return token_.kind >= TokenKind::Integer; }
  bool atSymbol(std::string_view symbol) const { return at(TokenKind::Symbol) && token_.text == symbol; }
  // Keywords are given in upper case, and match in any.
  bool atKeyword(std::string_view keyword) const {
    return at(TokenKind::Word) && token_.text.size() == keyword.size() && spells(keyword);
  }

  bool takeSymbol(std::string_view symbol) { return advanceIf(atSymbol(symbol)); }
  bool takeKeyword(std::string_view keyword) { return advanceIf(atKeyword(keyword)); }
  void expectSymbol(std::string_view symbol) {
    if (!takeSymbol(symbol)) {
      throw expected(quoteExcerpt(symbol));
    }
  }
  void expectKeyword(std::string_view keyword);

  // The error for finding the current token in place of `wanted`, with a hint for slips that can happen anywhere.
  base::Error expected(std::string_view wanted) const;

  // The value of a String token.
  std::string unquote(const Token& string) const;

 private:
  bool advanceIf(bool condition) {
    if (condition) {
      advance();
    }
    return condition;
  }
  bool spells(std::string_view keyword) const;

  // The text has no NUL, so that stands for its end.
  char peek(std::size_t position) const { return position < text_.size() ? text_[position] : '\0'; }
  std::size_t characterLength(std::size_t position, std::uint8_t classes) const;
  std::size_t skipAll(std::size_t position, std::uint8_t classes) const;
  std::size_t skipDottedName(std::size_t position) const;
  std::size_t skipLocalName(std::size_t position) const;
  std::size_t skipExponent(std::size_t position) const;

  // Each moves position_ past one token.
  void skipSpace();
  TokenKind scan();
  TokenKind scanSymbol();
  TokenKind scanVariable();
  TokenKind scanIri();
  TokenKind scanName();
  TokenKind scanBlankLabel();
  TokenKind scanString();
  TokenKind scanLanguageTag();
  TokenKind scanNumber();

  const Source& source_;
  std::string_view text_;
  std::size_t position_ = 0;
  std::size_t previousEnd_ = 0;
  std::size_t noPrefixUntil_ = 0;  // Keeps "true-true-true..." from being searched for a colon once per word.
  std::uint8_t tokensSinceCheckpoint_ = 0;
  Token token_;
};

}  // namespace coa::sparql
