#include "metric/interchange/sql_text.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <utility>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/interchange/date_functions.h"
#include "metric/interchange/tokens.h"
#include "schema/quoting.h"

namespace coa::metric::interchange {
namespace {

// A function that means the same in each warehouse that has it.
struct Spelling {
  std::string_view name;
  std::size_t arguments = 0;
  std::string_view here;
};

constexpr std::array<Spelling, 19> kSpellings = {{
    {"div0", 2, "CASE WHEN ($2) = 0 THEN 0 ELSE ($1) / ($2) END"},
    {"nvl2", 3, "CASE WHEN ($1) IS NOT NULL THEN $2 ELSE $3 END"},
    {"len", 1, "length($1)"},
    {"hour", 1, "extract(hour FROM $1)"},
    {"if", 3, "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"iff", 3, "CASE WHEN $1 THEN $2 ELSE $3 END"},
    {"nvl", 2, "coalesce($1, $2)"},
    {"ifnull", 2, "coalesce($1, $2)"},
    {"zeroifnull", 1, "coalesce($1, 0)"},
    {"nullifzero", 1, "nullif($1, 0)"},
    {"safe_divide", 2, "(($1) / nullif($2, 0))"},
    {"try_divide", 2, "(($1) / nullif($2, 0))"},
    {"count_if", 1, "count(CASE WHEN $1 THEN 1 END)"},
    {"countif", 1, "count(CASE WHEN $1 THEN 1 END)"},
    {"approx_count_distinct", 1, "count(DISTINCT $1)"},
    {"year", 1, "extract(year FROM $1)"},
    {"quarter", 1, "extract(quarter FROM $1)"},
    {"month", 1, "extract(month FROM $1)"},
    {"day", 1, "extract(day FROM $1)"},
}};
constexpr Spelling kPortableMedian = {"median", 1, "percentile_cont(0.5) WITHIN GROUP (ORDER BY $1)"};

bool isKeyword(const Token& token) {
  static const std::set<std::string_view> kKeywords = {
      "all",   "and",    "any",   "as",     "asc",   "between", "case",   "cross",     "current_date",
      "desc",  "else",   "end",   "except", "false", "fetch",   "for",    "distinct",  "current_timestamp",
      "from",  "group",  "ilike", "in",     "is",    "join",    "like",   "intersect", "localtimestamp",
      "limit", "not",    "null",  "offset", "or",    "order",   "select", "then",      "true",
      "union", "having", "when",  "where",  "window"};
  return token.kind == Token::Kind::Word && kKeywords.contains(token.value);
}

// Returns the token after it.
std::size_t readName(const Tokens& tokens, std::size_t at, Reference& name) {
  for (; tokens[at].isName(); at += 2) {
    const bool quoted = tokens[at].kind == Token::Kind::QuotedWord;
    name.parts.push_back({quoted ? tokens[at].value : tokens[at].text, quoted});
    name.star = tokens[at + 1].is(".") && tokens[at + 2].is("*");
    if (name.star || !tokens[at + 1].is(".") || !tokens[at + 2].isName()) {
      return at + (name.star ? 3 : 1);
    }
  }
  return at;
}

class Rewriter {
 public:
  Rewriter(std::string_view sql, const Rewriting& rewriting) : tokens_(sql), rewriting_(rewriting) {}

  std::string all() const { return range(0, tokens_.size(), false); }

 private:
  std::string range(std::size_t from, std::size_t to, bool inAggregate) const {
    std::string out;
    for (std::size_t at = from; at < to;) {
      base::checkpoint();
      out += at == from ? "" : tokens_[at].space;
      out += piece(at, inAggregate);
      checkSqlSize(out);
    }
    return out;
  }

  // These move `at` past what they read.
  std::string piece(std::size_t& at, bool inAggregate) const {
    const Token& token = tokens_[at];
    if (const std::optional<std::string_view> type = foreignType(at)) {
      at += 1;
      return std::string(*type);
    }
    if (token.kind == Token::Kind::Word && tokens_[at + 1].is("(")) {
      return call(at, inAggregate);
    }
    if (isInterval(at)) {
      at += 3;
      return token.text + " " + schema::quoteString(tokens_[at - 2].value + " " + tokens_[at - 1].value);
    }
    if (rewriting_.portable && token.is("/")) {
      return "* 1.0 " + tokens_[at++].text;
    }
    if (!token.isName() || (!tokens_[at + 1].is(".") && isGrammar(at))) {
      return tokens_[at++].text;
    }
    Reference name{.inAggregate = inAggregate};
    const std::size_t start = std::exchange(at, readName(tokens_, at, name));
    name.counted = tokens_[start - 2].is("count") && tokens_[start - 1].is("(") && tokens_[at].is(")");
    return (tokens_[at].is("(") ? std::nullopt : rewriting_.name(name)).value_or(tokens_.text(start, at));
  }

  // A warehouse's name for a type, in a cast.
  std::optional<std::string_view> foreignType(std::size_t at) const {
    static const std::map<std::string_view, std::string_view> kTypes = {{"string", "text"},
                                                                        {"int64", "bigint"},
                                                                        {"long", "bigint"},
                                                                        {"float64", "float8"},
                                                                        {"double", "float8"},
                                                                        {"bignumeric", "numeric"},
                                                                        {"datetime", "timestamp"},
                                                                        {"timestamp_ntz", "timestamp"},
                                                                        {"timestamp_tz", "timestamptz"}};
    const Token& word = tokens_[at];
    if (word.kind != Token::Kind::Word || !(tokens_[at - 1].is("::") || tokens_[at - 1].is("as")) ||
        tokens_[at + 1].is("precision")) {
      return std::nullopt;
    }
    if (word.is("number")) {
      return tokens_[at + 1].is("(") ? "numeric" : "numeric(38, 0)";
    }
    const auto found = kTypes.find(word.value);
    return found == kTypes.end() ? std::nullopt : std::optional(found->second);
  }

  // The standard's INTERVAL '30' DAY.
  bool isInterval(std::size_t at) const {
    static const std::set<std::string_view> kUnits = {"second", "minute", "hour", "day", "week", "month", "year"};
    const Token& amount = tokens_[at + 1];
    return tokens_[at].is("interval") && (amount.kind == Token::Kind::String || amount.kind == Token::Kind::Number) &&
           tokens_[at + 2].kind == Token::Kind::Word && kUnits.contains(tokens_[at + 2].value);
  }

  // A keyword, a type or a field of a date, even if a column has that name.
  bool isGrammar(std::size_t at) const {
    const Token& before = tokens_[at - 1];
    const Token& word = tokens_[at];
    const Token& after = tokens_[at + 1];
    return isKeyword(word) || before.is("::") || before.is(":") || before.is("as") || before.is("double") ||
           after.kind == Token::Kind::String || (before.is("(") && tokens_[at - 2].is("extract")) ||
           (word.is("at") && after.is("time")) || (word.is("time") && after.is("zone")) ||
           (word.is("zone") && before.is("time"));
  }

  std::vector<std::string> writtenArguments(std::size_t open) const {
    std::vector<std::string> found;
    const std::size_t close = tokens_[open].close;
    for (std::size_t start = open + 1, at = start; at <= close; at = tokens_.next(at)) {
      if (at == close || tokens_[at].is(",")) {
        found.push_back(tokens_.text(std::exchange(start, at + 1), at));
      }
    }
    return found;
  }

  std::vector<std::string> arguments(std::size_t open, bool inAggregate) const {
    std::vector<std::string> found;
    const std::size_t close = tokens_[open].close;
    for (std::size_t start = open + 1, at = start; at <= close; at = tokens_.next(at)) {
      if (at == close || tokens_[at].is(",")) {
        // Warehouses write a unit of time bare, first or last. Once there is one, the other end is a column.
        const bool isUnit = at == start + 1 && tokens_[start].kind == Token::Kind::Word &&
                            takesUnitOfTime(tokens_[open - 1].value) && unitOfTime(tokens_[start].value) &&
                            (found.empty() || (at == close && !found[0].starts_with('\'')));
        found.push_back(isUnit ? schema::quoteString(tokens_[start].value) : range(start, at, inAggregate));
        start = at + 1;
      }
    }
    return found;
  }

  const Spelling* spellingOf(const std::string& name) const {
    const auto* const found = std::ranges::find(kSpellings, name, &Spelling::name);
    if (found != kSpellings.end() && !rewriting_.asWritten) {
      return found;
    }
    return rewriting_.portable && name == kPortableMedian.name ? &kPortableMedian : nullptr;
  }

  static std::string spelled(const Spelling& spelling, const std::vector<std::string>& values) {
    std::string out;
    for (std::size_t i = 0; i < spelling.here.size(); ++i) {
      out += spelling.here[i] == '$' ? values[spelling.here[++i] - '1'] : std::string(1, spelling.here[i]);
    }
    return out;
  }

  std::string call(std::size_t& at, bool inAggregate) const {
    const Token& name = tokens_[at];
    const Spelling* spelling = spellingOf(name.value);
    const bool aggregate = isAggregateCall(name.value);
    const std::size_t open = at + 1;
    at = tokens_.next(open);
    if (rewriting_.call) {
      if (std::optional<std::string> replaced = rewriting_.call(name.value, writtenArguments(open))) {
        return std::move(*replaced);
      }
    }
    std::vector<std::string> values = arguments(open, inAggregate || aggregate);
    if ((name.is("count") || name.is("sum")) && values.size() == 1 && (values[0] == "*" || values[0] == "1") &&
        !rewriting_.asWritten) {
      if (const auto rows = rewriting_.name({.star = true, .inAggregate = true, .counted = true})) {
        return "count(" + *rows + ")" + clauses(at);
      }
    }
    std::string out;
    if (std::optional<std::string> reckoned = reckoningOfDates(name.value, values)) {
      out = std::move(*reckoned);
    } else if (spelling != nullptr && spelling->arguments == values.size()) {
      out = spelled(*spelling, values);
    } else {
      for (std::size_t i = 0; i < values.size(); ++i) {
        out += (i == 0 ? name.text + tokens_[open].space + "(" : ", ") + values[i];
      }
      out += ")";
    }
    return aggregate ? out + clauses(at) : out;
  }

  // What follows an aggregate.
  std::string clauses(std::size_t& at) const {
    std::string out;
    if (tokens_[at].is("within") && tokens_[at + 2].is("(")) {
      out = " WITHIN GROUP (ORDER BY " + range(at + 5, tokens_[at + 2].close, true) + ")";
      at = tokens_.next(at + 2);
    }
    std::vector<std::string> conditions;
    if (tokens_[at].is("filter") && tokens_[at + 1].is("(") && tokens_[at + 2].is("where")) {
      conditions.push_back(range(at + 3, tokens_[at + 1].close, true));
      at = tokens_.next(at + 1);
    }
    if (!rewriting_.filter.empty()) {
      conditions.push_back(rewriting_.filter);
    }
    return conditions.empty() ? out : out + " FILTER (WHERE " + allOf(conditions) + ")";
  }

  Tokens tokens_;
  const Rewriting& rewriting_;
};

// The first keyword of these outside brackets, or the end.
std::size_t findKeyword(const Tokens& tokens, std::size_t at, std::size_t end, const std::set<std::string>& words) {
  for (; at < end; at = tokens.next(at)) {
    if (tokens[at].kind == Token::Kind::Word && words.contains(tokens[at].value) && !tokens[at - 1].is("distinct") &&
        !tokens[at - 1].is("within") && !tokens[at - 1].is(".")) {
      break;
    }
  }
  return std::min(at, end);
}

}  // namespace

std::string rewriteSql(std::string_view sql, const Rewriting& rewriting) { return Rewriter(sql, rewriting).all(); }

std::vector<NamePart> asName(std::string_view sql) {
  const Tokens tokens(sql);
  Reference name;
  const bool whole = readName(tokens, 0, name) == tokens.size() && !name.star;
  return whole ? name.parts : std::vector<NamePart>();
}

std::string asOperand(const std::string& sql) {
  const Tokens tokens(sql);
  const bool isCall = tokens[0].isName() && !isKeyword(tokens[0]) && tokens.next(1) == tokens.size();
  return isCall || tokens.next(0) == tokens.size() || !asName(sql).empty() ? sql : "(" + sql + ")";
}

bool isAggregateCall(const std::string& function) {
  const auto* const spelling = std::ranges::find(kSpellings, function, &Spelling::name);
  return isAggregate(function) || (spelling != kSpellings.end() && spelling->here.starts_with("count("));
}

bool callsAny(std::string_view sql, const std::function<bool(const std::string&)>& isWanted) {
  const Tokens tokens(sql);
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at].kind == Token::Kind::Word && tokens[at + 1].is("(") && isWanted(tokens[at].value)) {
      return true;
    }
  }
  return false;
}

std::optional<SimpleSelect> asSimpleSelect(std::string_view sql) {
  const Tokens tokens(sql);
  const std::size_t end = tokens.size() - (tokens[tokens.size() - 1].is(";") ? 1 : 0);
  const std::size_t from = findKeyword(tokens, 1, end, {"from"});
  const std::set<std::string> clauses = {"group", "having", "window",    "order",  "limit", "offset",
                                         "fetch", "for",    "intersect", "except", "union", "into"};
  if (!tokens[0].is("select") || tokens[1].is("distinct") || findKeyword(tokens, 1, end, clauses) < end) {
    return std::nullopt;
  }
  for (std::size_t at = 1; at < end; ++at) {
    if (tokens[at].is("select") || tokens[at].is("over") || tokens[at].is(":") || tokens[at].is(";")) {
      return std::nullopt;
    }
  }
  for (std::size_t at = 1; at < from; at = tokens.next(at)) {
    if (tokens[at].is(",")) {
      return std::nullopt;
    }
  }
  const bool bareAlias = tokens[from - 2].is(")") && tokens[from - 1].isName() && !isKeyword(tokens[from - 1]);
  SimpleSelect select{.value = tokens.text(1, from - (tokens[from - 2].is("as") ? 2 : (bareAlias ? 1 : 0)))};
  Reference table;
  std::size_t at = readName(tokens, from + 1, table);
  select.table = table.parts;
  at += tokens[at].is("as") ? 1 : 0;
  if (tokens[at].isName() && !isKeyword(tokens[at])) {
    select.alias = tokens[at++].value;
  }
  if (tokens[at].is("where")) {
    select.condition = tokens.text(at + 1, end);
    at = end;
  }
  return at == end && !select.table.empty() ? std::optional(select) : std::nullopt;
}

std::string allOf(const std::vector<std::string>& conditions) {
  std::string out;
  for (const std::string& condition : conditions) {
    out += (out.empty() ? "" : " AND ") + (conditions.size() == 1 ? condition : asOperand(condition));
  }
  return out;
}

}  // namespace coa::metric::interchange
