#pragma once

#include "pg/fdw/scan_plan.h"

extern "C" {
#include <nodes/plannodes.h>
}

namespace coa::pg {

// Follows the metrics of a scan of a view's rows through the finished plan. If the server itself would aggregate one,
// returns the aggregate's name; else null. This is what keeps any query that the wrapper did not take over from
// adding up ratios.
const char* aggregateOverRows(PlannedStmt* statement, ForeignScan* scan, Bitmapset* metrics);

}  // namespace coa::pg
