#pragma once

#include <string>
#include <vector>

#include "metric/context.h"

namespace coa::metric::rollup {

// Has each grouped block of a query read the smallest rollup that gives the same rows and serves the caller now.
// Returns the names of those that are used.
std::vector<std::string> useRollups(relational::RelationPtr& query, Context& context);

}  // namespace coa::metric::rollup
