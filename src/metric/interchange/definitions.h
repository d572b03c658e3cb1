#pragma once

#include <vector>

#include "metric/interchange/importer.h"
#include "metric/interchange/plan.h"

namespace coa::metric::interchange {

// Checks a plan's metrics and dimensions as coa.create_metric would, reports on each, and returns those that pass.
// A steward's own definitions stand unless `replace` is set.
std::vector<base::Item> checkDefinitions(Plan& plan, Destination& destination, bool replace);

}  // namespace coa::metric::interchange
