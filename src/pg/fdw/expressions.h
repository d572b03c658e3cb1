#pragma once

#include <string_view>

#include "pg/fdw/scan_plan.h"

// What the wrapper understands of a reader's expressions.
namespace coa::pg {

// The attribute numbers of the metrics of a view's foreign table.
Bitmapset* metricColumnsOf(Oid table);

// Empty for a function that is not built in.
std::string_view builtInName(Oid function);

// Whether it reads no other relation, and means the same once printed as SQL.
bool isShippable(void* expression, Index view);
// With the view's Vars numbered as a ScanPlan has them.
Node* shipped(void* expression, Index view);

// The attribute numbers that it reads of one relation; 0 is the whole row.
Bitmapset* attributesIn(void* expression, Index relation);

// Whether it gives the same however often a row comes.
bool ignoresDuplicates(const Aggref& aggregate);

// Whether it is count(*) > 0 or the like, which Tableau adds to each grand total.
bool asksForAnyRow(Node* condition);

// An aggregate that asks for the value of metrics, as in sum(100 * margin) FILTER (WHERE country = 'KR').
struct Measure {
  Node* value = nullptr;      // Linear in the metrics, and reads nothing else. Null: the aggregate is no measure.
  Node* condition = nullptr;  // May be null.
  bool zeroIfNone = false;
};
Measure measureOf(const Aggref& aggregate, Index view, const Bitmapset* metrics);

}  // namespace coa::pg
