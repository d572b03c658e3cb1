#include "ask/change/breakdown.h"

#include <algorithm>

#include "ask/tokens.h"
#include "rdf/percent_encoding.h"
#include "relational/printer.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ask {
namespace {

constexpr std::size_t kLargestParts = 10;

std::vector<std::string> numbered(const std::string& stem, std::size_t count, const std::string& ending = "") {
  std::vector<std::string> names;
  for (std::size_t i = 1; i <= count; ++i) {
    names.push_back(stem + "_" + std::to_string(i) + ending);
  }
  return names;
}

std::string asList(const std::vector<std::string>& items) { return text::joinWords(items, ", "); }

std::string indented(const std::string& sql) { return "(\n" + sql + "\n  )"; }

}  // namespace

Breakdown::Breakdown(const Subject& subject, Splitter splitter, const Comparison& periods)
    : splitter_(std::move(splitter)) {
  const std::size_t dimensions = splitter_.keys.size() + splitter_.names.size();
  for (std::size_t i = 0; i < sources_.size(); ++i) {
    const metric::Compiled compiled = subject.compile(splitter_, i == 0 ? periods.earlier : periods.later);
    sources_.at(i) = relational::printSql(compiled.relation);
    isRatio_ = compiled.columns.size() == dimensions + 3;
    isNumber_ = compiled.columns[dimensions].type.isNumber();
    onlyAdds_ = compiled.onlyAdds;
    repeatsRows_ = std::ranges::any_of(compiled.columns, &metric::ResultColumn::repeatsRows);
  }
}

std::string Breakdown::valueSql() const {
  const std::vector<std::string> parts = splitter_.names.empty() ? numbered("key", splitter_.keys.size(), "::text")
                                                                 : numbered("name", splitter_.names.size(), "::text");
  return parts.empty()       ? "NULL::text"
         : parts.size() == 1 ? parts[0]
                             : "nullif(concat_ws(' ', " + asList(parts) + "), '')";
}

// For a ratio n / d whose two values have the mean m, a group contributes the change of (n - m d) / total d. That is
// the change of its own ratio at its mean weight, plus the change of its weight times its distance from m.
std::string Breakdown::contributionsSql() const {
  std::vector<std::string> keys = numbered("key", splitter_.keys.size());
  std::ranges::move(numbered("name", splitter_.names.size()), std::back_inserter(keys));
  const std::string leading = keys.empty() ? "" : asList(keys) + ", ";
  const auto pair = [](const std::string& column, const std::string& before, const std::string& after, bool orZero) {
    const auto sum = [&](const char* period, const std::string& name) {
      const std::string total = "sum(" + column + "::numeric) FILTER (WHERE period = " + period + ")";
      return ",\n    " + (orZero ? "coalesce(" + total + ", 0)" : total) + " AS " + name;
    };
    return sum("1", before) + sum("2", after);
  };
  std::string sql = "WITH figures (period, " + leading + (isRatio_ ? "figure, n, d" : "figure") +
                    ") AS (\n  SELECT 1, * FROM " + indented(sources_[0]) +
                    " AS earlier\n  UNION ALL\n  SELECT 2, * FROM " + indented(sources_[1]) +
                    " AS later\n), compared AS (\n  SELECT " + leading + valueSql() + " AS value" +
                    pair("figure", "before", "after", !isRatio_ && onlyAdds_) +
                    (isRatio_ ? pair("n", "n1", "n2", true) + pair("d", "d1", "d2", true) : "") + "\n  FROM figures" +
                    (keys.empty() ? "" : "\n  GROUP BY " + asList(keys));
  if (!isRatio_) {
    return sql + "\n), contributions AS (\n  SELECT *, after - before AS contribution FROM compared\n)\n";
  }
  return sql +
         "\n), whole AS (\n"
         "  SELECT nullif(sum(d1), 0) AS all_d1, nullif(sum(d2), 0) AS all_d2,\n"
         "    (sum(n1) / nullif(sum(d1), 0) + sum(n2) / nullif(sum(d2), 0)) / 2 AS mean\n"
         "  FROM compared\n"
         "), contributions AS (\n"
         "  SELECT *, (n2 - mean * d2) / all_d2 - (n1 - mean * d1) / all_d1 AS contribution FROM compared, whole\n)\n";
}

Statement Breakdown::statement() const {
  const auto shown = [&](const std::string& value) { return isRatio_ ? "trim_scale(round(" + value + ", 8))" : value; };
  const auto named = [&](const std::string& name) { return isRatio_ ? shown(name) + " AS " + name : name; };
  return {contributionsSql() + "SELECT " + (splitter_.keys.empty() ? "NULL" : schema::quoteString(splitter_.label)) +
          "::text AS dimension, value, " + named("before") + ", " + named("after") + ", " + shown("after - before") +
          " AS change, " + named("contribution") +
          ",\n  round(contribution / nullif(sum(contribution) OVER (), 0), 4) AS share\nFROM contributions\n"
          "ORDER BY abs(contribution) DESC, value\nLIMIT " +
          std::to_string(kLargestParts)};
}

Split Breakdown::run(Database& database, const TimeLimit& limit, bool rose) const {
  enum Cell : std::uint8_t {
    Value = 0,
    Before = 1,
    After = 2,
    Amount = 3,
    Weights = 4,
    Values = 6,
    Sums = 7,
    Keys = 11
  };
  const std::string weights = isRatio_ ? "d1, d2" : "before, after";
  std::vector<std::string> outputs = {"value, before, after, contribution", weights, "count(*) OVER ()"};
  for (const char* amount :
       isRatio_ ? std::array{"n1", "n2", "d1", "d2"} : std::array{"before", "after", "before", "after"}) {
    outputs.push_back("sum(" + std::string(amount) + ") OVER ()");
  }
  std::ranges::move(numbered("key", splitter_.keys.size(), "::text"), std::back_inserter(outputs));
  const std::string sql = contributionsSql() + "SELECT " + asList(outputs) + " FROM contributions ORDER BY 4 " +
                          (rose ? "DESC" : "ASC") + ", 1 LIMIT " + std::to_string(kLargestParts);
  Split split;
  for (const base::ResultRow& row :
       limit.run(database, {.sql = sql, .isDispensable = !splitter_.keys.empty()}, kLargestParts)) {
    const auto number = [&](std::size_t cell) { return numberIn(row.cells[cell]).value_or(0); };
    split.values = number(Values);
    split.sums = {number(Sums), number(Sums + 1), number(Sums + 2), number(Sums + 3)};
    Contribution part{row.cells[Value], {numberIn(row.cells[Before]), numberIn(row.cells[After])}, number(Amount)};
    for (std::size_t i = 0; i < part.weights.size(); ++i) {
      part.weights.at(i) = split.sums.at(2 + i) == 0 ? 0 : number(Weights + i) / split.sums.at(2 + i);
    }
    const reader::Table* table = splitter_.table;
    if (table != nullptr && !table->rowPrefix.empty() && !table->key.empty() && row.cells[Keys]) {
      std::vector<std::string> segments;
      std::transform(row.cells.begin() + Keys, row.cells.end(), std::back_inserter(segments),
                     [](const std::optional<std::string>& key) { return rdf::encodeIriSegment(key.value_or("")); });
      part.iri = table->rowPrefix + text::joinWords(segments, "/");
    }
    split.largest.push_back(std::move(part));
  }
  return split;
}

}  // namespace coa::ask
