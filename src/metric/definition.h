#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/version.h"
#include "schema/table.h"

namespace coa::metric {

// What sort of number a metric is, which decides the words that may go with it: a total is never an average.
enum class Nature : std::uint8_t {
  RowCount,  // Of all the rows of one table.
  Count,
  WholeSum,  // Of an integer column.
  Sum,
  Average,
  Minimum,
  Maximum,
  Other,
};

struct Definition {
  std::string name;
  std::string expression;
  std::optional<std::string> timeColumn;
  std::optional<std::string> filter;
  std::vector<std::string> synonyms;
  std::optional<std::string> description;

  // The rest is found when the definition is checked.
  std::vector<schema::TableName> tables;  // Its names resolve among these alone, so that no new table changes them.
  std::vector<std::string> metrics;       // Those that its own expression names.
  Nature nature = Nature::Other;
};

// How an item mentions a metric that it is computed from, and a phrase that names it.
std::string metricMention(const std::string& name);
std::vector<std::string> wordMentions(const std::string& nameOrSynonym);

// The stored form, which the view coa.metrics also reads.
base::Item toItem(const Definition& definition);
Definition definitionFrom(const std::string& name, const std::string& stored);
// A list of upserts, as coa_internal.publish takes it.
std::string upsertsOf(const std::vector<Definition>& definitions);

}  // namespace coa::metric
