#include "sqltext/expression.h"

#include <pg_query.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/error.h"
#include "base/limits.h"
#include "schema/quoting.h"
#include "sqltext/conversion.h"
#include "sqltext/shorthand.h"
#include "text/ascii.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::sqltext {
namespace {

constexpr std::string_view kSelect = "SELECT ";

class ParseResult {
 public:
  explicit ParseResult(const std::string& sql) : result_(pg_query_parse(sql.c_str())) {}
  ParseResult(const ParseResult&) = delete;
  ParseResult& operator=(const ParseResult&) = delete;
  ~ParseResult() { pg_query_free_parse_result(result_); }

  const PgQueryError* error() const { return result_.error; }
  nlohmann::json tree() const { return nlohmann::json::parse(result_.parse_tree); }

 private:
  PgQueryParseResult result_;
};

// libpg_query recurses over its tree with no check of the stack. Each level of the tree takes a word, an operator or a
// bracket, so their number bounds its depth. Counting those in strings and comments too only errs on the safe side.
void checkSize(std::string_view text, const std::string& what) {
  if (text.size() > limits::kSqlExpressionBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      what + " is longer than " + std::to_string(limits::kSqlExpressionBytes) + " bytes");
  }
  constexpr std::string_view kSymbols = "+-*/<>=~!@#%^&|`?:([";
  std::size_t parts = 0;
  bool inWord = false;
  for (const char c : text) {
    const bool letter = text::isAsciiLetter(c) || c == '_';
    parts += (letter && !inWord) || kSymbols.find(c) != std::string_view::npos ? 1 : 0;
    inWord = letter;
  }
  if (parts > limits::kSqlExpressionParts) {
    throw base::Error(sqlstate::kStatementTooComplex, what + " is too complex")
        .withDetail("It has more than " + std::to_string(limits::kSqlExpressionParts) +
                    " words, operators and brackets.");
  }
}

std::string placeOf(std::string_view text, int characters) {
  int line = 1;
  int column = 1;
  for (const char c : text) {
    if (text::isContinuationByte(c)) {
      continue;
    }
    if (characters-- <= 0) {
      break;
    }
    line += c == '\n' ? 1 : 0;
    column = c == '\n' ? 1 : column + 1;
  }
  return "line " + std::to_string(line) + ", column " + std::to_string(column);
}

base::Error syntaxError(const PgQueryError& error, std::string_view text, const std::string& what) {
  if (isSelect(text) && !text.starts_with('(')) {
    return base::notSupported("a whole SELECT as a " + what).withHint("Give one expression over table.column.");
  }
  const int offset = error.cursorpos - 1 - static_cast<int>(kSelect.size());
  return base::Error(sqlstate::kSyntaxError, "invalid " + what + ": " + error.message)
      .withDetail("At " + placeOf(text, offset) + ".");
}

// Null when anything came with it: another statement or column, or a clause.
const nlohmann::json* onlyTarget(const nlohmann::json& tree) {
  const nlohmann::json& statements = tree.at("stmts");
  if (statements.size() != 1) {
    return nullptr;
  }
  const nlohmann::json& select = statements[0].at("stmt").at("SelectStmt");
  for (const auto& clause : select.items()) {
    if (clause.key() != "targetList" && clause.key() != "limitOption" && clause.key() != "op") {
      return nullptr;
    }
  }
  if (!select.contains("targetList") || select["targetList"].size() != 1) {
    return nullptr;
  }
  return &select["targetList"][0].at("ResTarget");
}

base::Error notOneExpression(const std::string& what) {
  return base::Error(sqlstate::kSyntaxError, what + " must be exactly one expression")
      .withHint("Leave out any alias, list, second statement, or clause such as FROM or WHERE.");
}

// Most dimensions are "table.column:grain AS alias" in plain words, which need no parser.
std::optional<Aliased> plainName(std::string_view text) {
  constexpr std::size_t kLongestName = 63;
  if (text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.: AS") != std::string_view::npos ||
      text.find(": ") != std::string_view::npos) {
    return std::nullopt;
  }
  Suffixed split = splitSuffixes(text);
  Node node{NodeKind::Name};
  for (const auto part : std::views::split(split.expression, '.')) {
    const std::string& word = node.name.emplace_back(part.begin(), part.end());
    if (word.size() > kLongestName || schema::quoteIdentifier(word) != word) {
      return std::nullopt;
    }
  }
  if (node.name.empty() || split.alias.size() > kLongestName) {
    return std::nullopt;
  }
  return Aliased{split.grain.empty() ? std::move(node) : Node{NodeKind::Grain, split.grain, {node}},
                 split.alias.empty() ? std::nullopt : std::optional(std::move(split.alias))};
}

}  // namespace

Node parseExpression(std::string_view text, const std::string& what) {
  Aliased parsed = parseAliased(text, what);
  if (parsed.alias) {
    throw notOneExpression(what);
  }
  return std::move(parsed.expression);
}

Aliased parseAliased(std::string_view text, const std::string& what) {
  text = text::withoutByteOrderMark(text);
  checkSize(text, what);
  if (text.find_first_not_of(" \t\r\n\f") == std::string_view::npos) {
    throw base::Error(sqlstate::kSyntaxError, what + " is empty");
  }
  if (std::optional<Aliased> plain = plainName(text)) {
    return std::move(*plain);
  }
  const std::string sql = std::string(kSelect) + expandShorthand(text);
  const ParseResult parsed(sql);
  if (parsed.error() != nullptr) {
    throw syntaxError(*parsed.error(), text, what);
  }
  const nlohmann::json tree = parsed.tree();
  const nlohmann::json* target = onlyTarget(tree);
  if (target == nullptr) {
    throw notOneExpression(what);
  }
  return {convertExpression(target->at("val"), sql, what),
          target->contains("name") ? std::optional(target->at("name").get<std::string>()) : std::nullopt};
}

std::string spell(const Node& name) {
  std::string out;
  for (const std::string& part : name.name) {
    out += (out.empty() ? "" : ".") + schema::quoteIdentifier(part);
  }
  return name.star ? out + (out.empty() ? "*" : ".*") : out;
}

}  // namespace coa::sqltext
