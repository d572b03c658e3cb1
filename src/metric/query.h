#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "schema/type.h"

namespace coa::metric {

struct TimeOptions {
  std::optional<std::string> zone;  // None: the session's.
  int weekStart = 1;                // Monday is 1 and Sunday 7.
  int fiscalYearStart = 1;          // A month.
  bool fill = false;                // Whether periods with no rows are listed.
};

// Each value as JSON: a string, a number, a boolean or null.
using Parameters = std::map<std::string, std::string>;

// SQL that the server has checked, around some dimensions: pieces[0] dimensions[0] pieces[1] ...
struct CheckedSql {
  std::vector<std::string> pieces;
  schema::Type type;
};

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

  std::vector<CheckedSql> checkedSql;  // The dimensions and the filter name one as checked_sql(index, dimensions...).
  bool sorted = true;                  // False leaves out the sort by dimensions, where `order` is empty.
  bool useRollups = true;
  bool splitsRatio = false;  // If the one metric is a ratio or an average, its numerator and denominator follow it.
  // It gets no column that it does not name, may hold parameters that it does not use, and filters only rows.
  bool ofView = false;
};

// Adds the options of coa.query_metrics, given as JSON. An unknown one is an error.
void readOptions(std::string_view json, Query& query);

}  // namespace coa::metric
