// Business rules that a sample obeys, as constraints of SHACL Core.

#include <algorithm>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/sampling.h"
#include "scan/steps.h"
#include "scan/word_lists.h"
#include "text/names.h"

namespace coa::scan {
namespace {

constexpr std::size_t kRowsForAnyRule = 30;
constexpr std::size_t kRowsForNamedRule = 3;

bool comesBefore(const Column& column, const std::string& left, const std::string& right) {
  return column.family == Family::Number ? std::strtod(left.c_str(), nullptr) < std::strtod(right.c_str(), nullptr)
                                         : left < right;
}

// The rows that have both values. None if the first is ever the greater, or never the less.
std::size_t rowsInOrder(const Column& column, const std::vector<Cell>& earlier, const std::vector<Cell>& later) {
  base::checkpoint();
  std::size_t rows = 0;
  bool differ = false;
  for (std::size_t row = 0; row < earlier.size(); ++row) {
    if (earlier[row] && later[row]) {
      if (comesBefore(column, *later[row], *earlier[row])) {
        return 0;
      }
      ++rows;
      differ = differ || *earlier[row] != *later[row];
    }
  }
  return differ ? rows : 0;
}

bool isOrdered(const Column& column) {
  const bool isBound =
      mentions(column.reading.words, WordList::Earlier) || mentions(column.reading.words, WordList::Later);
  return hasValues(column) &&
         (column.family == Family::Time ||
          (column.family == Family::Number &&
           (column.role == ontology::ColumnRole::Time || (isBound && column.role == ontology::ColumnRole::Amount))));
}

// As min_price and max_price are.
bool areBoundsOfOneThing(const Column& low, const Column& high) {
  static const std::map<std::string, std::string> kUpperBounds = {
      {"minimum", "maximum"}, {"low", "high"}, {"from", "to"}, {"start", "end"}, {"begin", "end"}};
  Words opposite = low.reading.words;
  for (std::string& word : opposite) {
    word = kUpperBounds.contains(word) ? kUpperBounds.at(word) : word;
  }
  return opposite == high.reading.words && opposite != low.reading.words;
}

void suggestOrder(Table& table, const Sample& sample, std::size_t first, std::size_t second) {
  const Column& earlier = table.columns[first];
  const Column& later = table.columns[second];
  const bool areTimes = earlier.role == ontology::ColumnRole::Time && later.role == ontology::ColumnRole::Time;
  if (earlier.kind != later.kind || !(areTimes || areBoundsOfOneThing(earlier, later))) {
    return;
  }
  const bool named =
      mentions(earlier.reading.words, WordList::Earlier) && mentions(later.reading.words, WordList::Later);
  // Where all of one lie before all of the other, the order says nothing of a row.
  const bool interleave = comesBefore(earlier, *later.profile->min, *earlier.profile->max) &&
                          (earlier.family == Family::Time || earlier.profile->lowest > 10000);
  const std::size_t rows = named || interleave ? rowsInOrder(earlier, sample[first], sample[second]) : 0;
  if (rows >= (named ? kRowsForNamedRule : kRowsForAnyRule)) {
    table.suggestions.push_back(
        {.kind = "rule",
         .column = earlier.name,
         .name = "at most " + later.name,
         .value = nlohmann::json{{"constraint", "lessThanOrEquals"}, {"column", later.name}}.dump(),
         .confidence = named && rows >= kRowsForAnyRule ? 0.75 : 0.6,
         .evidence = "holds in the " + std::to_string(rows) + " that have both values, of " + rowsInWords(table),
         .source = {table.id, {earlier.name, later.name}}});
  }
}

void suggestSign(Table& table, const Column& column) {
  const std::string& last = column.reading.words.back();
  if (column.family == Family::Number && column.role == ontology::ColumnRole::Amount && column.profile &&
      column.profile->values >= kRowsForAnyRule && column.profile->min && column.profile->lowest >= 0 &&
      (isListed(last, WordList::Additive) || isListed(last, WordList::Averaged))) {
    table.suggestions.push_back({.kind = "rule",
                                 .column = column.name,
                                 .name = "not negative",
                                 .value = R"({"constraint": "minInclusive", "value": "0"})",
                                 .confidence = 0.6,
                                 .evidence = "holds in " + rowsInWords(table),
                                 .source = {table.id, {column.name}}});
  }
}

}  // namespace

void suggestRules(Table& table, const Sample& sample) {
  ColumnIndexes ordered;
  for (std::size_t i = 0; !table.isView && i < table.columns.size(); ++i) {
    suggestSign(table, table.columns[i]);
    if (ordered.size() < limits::kRuleColumns && isOrdered(table.columns[i]) && table.columns[i].profile->min) {
      ordered.push_back(i);
    }
  }
  for (const std::size_t first : ordered) {
    for (const std::size_t second : ordered) {
      if (first != second) {
        suggestOrder(table, sample, first, second);
      }
    }
  }
}

void suggestRulesAcrossJoins(Table& table, const Survey& survey, RowSource& source) {
  const Column* later = table.isView ? nullptr : timeColumnOf(table);
  if (later == nullptr || !hasValues(*later) || later->profile->values < kRowsForAnyRule) {
    return;
  }
  for (const Join& join : table.joins) {
    const Table& parent = survey.tables[join.parent];
    const Column* earlier = timeColumnOf(parent);
    if (join.confidence < kHighConfidence || &parent == &table || earlier == nullptr || !hasValues(*earlier) ||
        earlier->kind != later->kind || *later->profile->min >= *earlier->profile->max ||
        !isSearchable(parent, join.parentColumns)) {
      continue;
    }
    const std::size_t rows = probeOrder(table, *later, join, parent, *earlier, source).value_or(0);
    if (rows >= kRowsForAnyRule) {
      const Words via = namesOf(table, join.columns);
      Words read = via;
      read.push_back(later->name);
      table.suggestions.push_back(
          {.kind = "rule",
           .column = later->name,
           .name = "after " + parent.name.schema + '.' + parent.name.name + " by " + text::joinWords(via, ", "),
           .value = nlohmann::json{{"constraint", "lessThanOrEquals"},
                                   {"column", earlier->name},
                                   {"via", via},
                                   {"parent", {{"schema", parent.name.schema}, {"name", parent.name.name}}}}
                        .dump(),
           .confidence = 0.6,
           .evidence = "later in " + std::to_string(rows) + " sampled rows, and earlier in none",
           .source = {table.id, read}});
    }
  }
}

}  // namespace coa::scan
