#pragma once

#include <vector>

#include "pg/fdw/scan_plan.h"

extern "C" {
#include <nodes/execnodes.h>
}

namespace coa::pg {

// What the rest of a query makes of a view's rows: the combinations of dimension values that come through its joins
// and subqueries, and the values that it supplies for each. As expressions, for the metric query to evaluate.
struct Matches {
  std::vector<Node*> conditions;
  std::vector<Node*> outsideValues;
  bool repeatsRows = false;
};

// Runs the outer plan of a scan of groups to its end.
Matches readMatches(PlanState* outer, const List* dimensions);

}  // namespace coa::pg
