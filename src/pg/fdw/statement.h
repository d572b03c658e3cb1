#pragma once

#include <string>

#include "pg/fdw/matches.h"
#include "pg/fdw/metric_view.h"

namespace coa::pg {

// The one SELECT that gives a scan's rows, for the caller and the current version. The plan's parameters and outside
// values must have been replaced. `repeatsRows` is that of the join, if any.
std::string statementFor(const ScanPlan& plan, MetricView& view, bool repeatsRows);

}  // namespace coa::pg
