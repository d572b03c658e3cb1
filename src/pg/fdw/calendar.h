#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "pg/fdw/scan_plan.h"

namespace coa::pg {

// The time columns that some keys group by whole periods, each with its period: "month" for date_trunc('month', d),
// for to_char(d, 'YYYY-MM'), and for the year of d together with its month. Cumulative metrics and rollups need to
// know.
std::map<AttrNumber, std::string> periodsOf(const std::vector<Node*>& keys);

// The column of a key that counts towards such a period.
std::optional<AttrNumber> calendarColumnOf(Node* key);

// The longest period of a column throughout which an expression stays the same. Empty when none is known.
std::string steadyPeriodOf(Node* expression, AttrNumber column);

// A comparison of a time column with the start of a day in the session's zone, however that is written.
struct DayBound {
  AttrNumber column = 0;
  std::string comparison;
  std::string day;  // YYYY-MM-DD
};
std::optional<DayBound> dayBoundOf(Node* condition);

}  // namespace coa::pg
