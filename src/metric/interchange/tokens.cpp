#include "metric/interchange/tokens.h"

#include <algorithm>

#include "base/error.h"
#include "base/limits.h"
#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/ascii.h"

namespace coa::metric::interchange {
namespace {

bool isWordByte(char c) {
  return text::isAsciiLetterOrDigit(c) || c == '_' || c == '$' || static_cast<unsigned char>(c) >= 0x80;
}

std::size_t lengthOfComment(std::string_view sql) {
  if (sql.starts_with("--")) {
    return std::min(sql.find_first_of("\r\n"), sql.size());
  }
  const std::size_t end = sql.starts_with("/*") ? sql.find("*/", 2) : std::string_view::npos;
  return end == std::string_view::npos ? 0 : end + 2;
}

std::size_t readQuoted(std::string_view sql, bool backslashes, Token& token) {
  const char quote = sql[0];
  token.kind = quote == '\'' ? Token::Kind::String : Token::Kind::QuotedWord;
  for (std::size_t i = 1; i < sql.size(); ++i) {
    const bool more = i + 1 < sql.size();
    if (more && (sql[i] == quote ? sql[i + 1] == quote : backslashes && sql[i] == '\\')) {
      ++i;
    } else if (sql[i] == quote) {
      return i + 1;
    }
    token.value += sql[i];
  }
  throw base::Error(sqlstate::kSyntaxError, std::string("the quote ") + quote + " is not closed");
}

// Returns its length.
std::size_t readToken(std::string_view sql, Token& token) {
  if (sql[0] == '\'' || sql[0] == '"' || sql[0] == '`') {
    return readQuoted(sql, false, token);
  }
  if (sql.starts_with("E'") || sql.starts_with("e'")) {
    return readQuoted(sql.substr(1), true, token) + 1;
  }
  if (const std::string_view quoted = sql[0] == '$' ? sqltext::firstToken(sql) : ""; quoted.size() > 1) {
    const std::size_t tag = quoted.find('$', 1) + 1;
    token.kind = Token::Kind::String;
    token.value = quoted.substr(tag, quoted.size() - 2 * tag);
    return quoted.size();
  }
  std::size_t length = sql.starts_with("::") ? 2 : 1;
  token.kind = !isWordByte(sql[0]) ? Token::Kind::Symbol
                                   : (text::isAsciiDigit(sql[0]) ? Token::Kind::Number : Token::Kind::Word);
  while (token.kind != Token::Kind::Symbol && length < sql.size() &&
         (isWordByte(sql[length]) || (token.kind == Token::Kind::Number && sql[length] == '.'))) {
    ++length;
  }
  token.value = sqltext::folded(sql.substr(0, length));
  return length;
}

}  // namespace

void checkSqlSize(std::string_view sql) {
  if (sql.size() > limits::kSqlExpressionBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "the expression is longer than " + std::to_string(limits::kSqlExpressionBytes) + " bytes");
  }
}

Tokens::Tokens(std::string_view sql) {
  checkSqlSize(sql);
  std::vector<std::size_t> open;
  Token token;
  while (!sql.empty()) {
    std::size_t length = lengthOfComment(sql);
    if (length > 0) {
      token.space = " ";
    } else if (static_cast<unsigned char>(sql[0]) <= ' ') {
      token.space += sql[length++];
    } else {
      length = readToken(sql, token);
      token.text = sql[0] == '`' ? schema::quoteIdentifier(token.value) : std::string(sql.substr(0, length));
      if (token.is("(")) {
        open.push_back(tokens_.size());
      } else if (token.is(")") && open.empty()) {
        throw base::Error(sqlstate::kSyntaxError, "a bracket closes that was not opened");
      } else if (token.is(")")) {
        tokens_[open.back()].close = tokens_.size();
        open.pop_back();
      }
      tokens_.push_back(std::exchange(token, {}));
    }
    if (std::cmp_greater(open.size(), limits::kSqlExpressionNesting)) {
      throw base::Error(sqlstate::kStatementTooComplex, "the expression is nested too deeply");
    }
    sql.remove_prefix(length);
  }
  if (!open.empty()) {
    throw base::Error(sqlstate::kSyntaxError, "a bracket is not closed");
  }
}

std::string Tokens::text(std::size_t from, std::size_t to) const {
  std::string out;
  for (std::size_t i = from; i < to; ++i) {
    out += (i == from ? "" : (*this)[i].space) + (*this)[i].text;
  }
  return out;
}

}  // namespace coa::metric::interchange
