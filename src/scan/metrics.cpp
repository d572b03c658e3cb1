// Metrics for the amounts whose names say how they add up.

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "base/cancellation.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/stems.h"
#include "scan/steps.h"
#include "scan/word_lists.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::scan {
namespace {

struct MetricIdea {
  Words name;
  std::string expression;
  const char* nature;
  std::string reason;
  std::vector<std::string> columns;
};

std::string qualified(const Table& table, const Column& column) {
  return schema::quoteIdentifier(table.name.name) + '.' + schema::quoteIdentifier(column.name);
}

bool isPlainAmount(const Column& column) {
  return column.family == Family::Number && column.role == ontology::ColumnRole::Amount && !column.personal;
}

// The first word, then those of the table and the column, each once.
Words metricNameOf(const char* first, const Table& table, const Words& column) {
  Words name = {first};
  for (const Words& words : {stemOf(table), column}) {
    std::ranges::copy_if(words, std::back_inserter(name),
                         [&](const std::string& word) { return std::ranges::count(name, word) == 0; });
  }
  return name;
}

std::vector<MetricIdea> ideasFor(const Table& table) {
  const auto endingIn = [&](std::string_view word) {
    const auto found = std::ranges::find_if(table.columns, [&](const Column& column) {
      return isPlainAmount(column) && column.reading.words.back() == word;
    });
    return found == table.columns.end() ? nullptr : &*found;
  };
  std::vector<MetricIdea> ideas;
  const Column* price = endingIn("price");
  const Column* quantity = endingIn("quantity");
  if (price != nullptr && quantity != nullptr) {
    ideas.push_back({metricNameOf("total", table, {"value"}),
                     "sum(" + qualified(table, *price) + " * " + qualified(table, *quantity) + ')',
                     "sum",
                     "a price and a quantity in one row",
                     {price->name, quantity->name}});
  }
  for (const WordList list : {WordList::Additive, WordList::Averaged}) {
    for (const Column& column : table.columns) {
      if (!isPlainAmount(column) || !isListed(column.reading.words.back(), list)) {
        continue;
      }
      const bool adds = list == WordList::Additive && column.reading.words[0] != "unit";
      ideas.push_back({metricNameOf(adds ? "total" : "average", table, column.reading.words),
                       (adds ? "sum(" : "avg(") + qualified(table, column) + ')',
                       !adds                                   ? "average"
                       : schema::Type(column.kind).isInteger() ? "whole sum"
                                                               : "sum",
                       adds ? "an amount that adds up" : "an amount that does not add up",
                       {column.name}});
    }
  }
  ideas.resize(std::min(ideas.size(), limits::kMetricsPerTable));
  return ideas;
}

}  // namespace

void suggestMetrics(Survey& survey) {
  constexpr std::size_t kLongestName = 63;
  std::set<std::string> taken;
  for (Table& table : survey.tables) {
    base::checkpoint();
    for (const MetricIdea& idea : table.isView ? std::vector<MetricIdea>() : ideasFor(table)) {
      std::string name = text::joinWords(idea.name, "_");
      if (name.size() > kLongestName || !taken.insert(name).second) {
        continue;
      }
      nlohmann::json value = {{"expression", idea.expression}, {"nature", idea.nature}, {"columns", idea.columns}};
      if (const Column* time = timeColumnOf(table)) {
        value["time_column"] = qualified(table, *time);
        value["columns"].push_back(time->name);
      }
      table.suggestions.push_back({.kind = "metric",
                                   .name = std::move(name),
                                   .value = value.dump(),
                                   .confidence = 0.6,
                                   .evidence = idea.reason});
    }
  }
}

}  // namespace coa::scan
