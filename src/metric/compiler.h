#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metric/binder.h"

namespace coa::metric {

struct Query {
  std::vector<std::string> metrics;
  std::optional<std::string> now;  // A timestamp that stands in for the time of the transaction.
};

// One row with a column for each metric. Raises 42501 when the caller may not read all that they need.
relational::RelationPtr compile(const Query& query, Library& library, schema::Catalog& catalog);

// The second half of compile(). Each fact is aggregated at its own grain, and the formulas combine the results.
relational::RelationPtr plan(Binder& binder, const std::vector<BoundMetric>& metrics);

}  // namespace coa::metric
