#pragma once

#include "pg/fdw/scan_plan.h"

extern "C" {
#include <foreign/fdwapi.h>
#include <nodes/pathnodes.h>
}

namespace coa::pg {

// What the planner knows of one scan of a metric view.
struct PlannedScan {
  ScanPlan plan;
  Bitmapset* metrics;      // All that the view has.
  List* localConditions;   // Those that `plan` lacks.
  Bitmapset* testedLater;  // The columns that those and the joins read.
  bool isSummed;           // An aggregate of this query level reads one of its metrics.
};

void setPlannerCallbacks(FdwRoutine& routine);

// Null for any other relation.
PlannedScan* plannedScanOf(const RelOptInfo* relation);

Var* columnOf(const RelOptInfo* view, const PlannedScan& scan, int number);

// Filled in field by field, because the server's constructors take other arguments in each release.
ForeignPath* newForeignPath(RelOptInfo* relation);

// Has the wrapper compute the groups of each query that aggregates a metric. The wrapper's own callback for that is
// not called above a join, so this uses the planner's hook. The library is loaded by then, with no preloading.
void installGroupingHook();

}  // namespace coa::pg
