#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coa::metric {

struct TimeOptions {
  std::optional<std::string> zone;  // None: the session's.
  int weekStart = 1;                // Monday is 1 and Sunday 7.
  int fiscalYearStart = 1;          // A month.
  bool fill = false;                // Whether periods with no rows are listed.
};

// The text of each value, or none for NULL.
using Parameters = std::map<std::string, std::optional<std::string>>;

// What coa.query_metrics is asked, as its caller wrote it.
struct Query {
  std::vector<std::string> metrics;     // A name, or "formula [AS alias]".
  std::vector<std::string> dimensions;  // "expression[:grain] [AS alias]".
  std::optional<std::string> filter;
  std::vector<std::string> order;  // "name [ASC | DESC] [NULLS FIRST | LAST]". The dimensions break ties.
  std::optional<std::int64_t> limit;
  std::optional<std::int64_t> offset;
  TimeOptions time;
  std::optional<std::string> now;  // A timestamp that stands in for the time of the transaction.
  Parameters parameters;           // Of metrics that are a whole SELECT.

  bool sorted = true;    // False leaves out the sort by dimensions, where `order` is empty.
  bool asParts = false;  // See Compiled::parts.
};

// Adds the options of coa.query_metrics, given as JSON. An unknown one is an error.
void readOptions(std::string_view json, Query& query);

}  // namespace coa::metric
