#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "metric/query.h"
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

inline bool addsUp(Nature nature) { return nature <= Nature::Sum; }

struct Definition {
  std::string name;
  std::string expression;
  std::optional<std::string> timeColumn;
  std::optional<std::string> filter;
  std::vector<std::string> synonyms;
  std::optional<std::string> description;

  std::optional<std::string> label;
  std::optional<std::string> unit;
  std::optional<std::string> owner;
  std::vector<std::string> classes;  // Names or IRIs, and IRIs once it is checked.
  std::vector<std::string> roles;    // With any, only their members may use it.
  Parameters parameters;             // The defaults of a whole SELECT.
  std::string origin = "steward";
  std::string extras = "null";  // JSON that is only kept, such as the expressions of other dialects.

  // The rest is found when the definition is checked.
  std::string kind = "simple";            // simple, ratio, cumulative and so on.
  std::vector<schema::TableName> tables;  // Those whose rows it aggregates.
  std::vector<schema::TableName> joined;  // The others that it names. Names prefer both, so no new table changes them.
  std::vector<std::string> metrics;       // Those that its own text names.
  std::vector<std::string> dimensions;    // Likewise the computed dimensions, by the names of their items.
  Nature nature = Nature::Other;
};

// A named expression over the rows of a table, which queries and metrics use as a column.
struct ComputedDimension {
  schema::TableName table;
  std::string name;
  std::string expression;
  std::vector<std::string> synonyms;
  std::optional<std::string> description;
  std::string origin = "steward";
  std::string extras = "null";

  // What it names, found when it is checked.
  std::vector<std::string> metrics;
  std::vector<std::string> dimensions;
};

// `tables`, and then `joined`.
std::vector<schema::TableName> tablesNamedBy(const Definition& definition);

// Adds the options of coa.create_metric, given as JSON. An unknown one is an error.
void readOptions(std::string_view json, Definition& definition);

// How an item mentions what it is computed from, its own name in lower case, and a phrase that names it.
std::string metricMention(const std::string& name);
std::string foldedNameMention(const std::string& name);
std::string dimensionMention(const std::string& itemName);
std::vector<std::string> wordMentions(const std::string& nameOrSynonym);

std::string dimensionItemName(const schema::TableName& table, const std::string& name);

// The stored forms, which the views coa.metrics and coa.computed_dimensions also read.
base::Item toItem(const Definition& definition);
base::Item toItem(const ComputedDimension& dimension);
Definition definitionFrom(const std::string& name, const std::string& stored);
ComputedDimension dimensionFrom(const std::string& stored);
// A list of upserts, as coa_internal.publish takes it.
std::string upsertsOf(const std::vector<base::Item>& items);

}  // namespace coa::metric
