#pragma once

#include "metric/timeline.h"

namespace coa::metric {

// Measures over all earlier times, in one sorted pass in place of a join of each period to every earlier tick. The
// rows are what shareRows made of splittable measures. The keys of the result are the rows' and then the periods'.
Grouped runningTotals(Context& context, const Rows& rows, const relational::ExprPtr& tick, Periods periods);

}  // namespace coa::metric
