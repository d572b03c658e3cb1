#pragma once

#include <set>
#include <string>

#include "metric/interchange/dbt_models.h"

namespace coa::metric::interchange {

// A filter, with its {{ Dimension(...) }}, TimeDimension, Entity and Metric, as a condition on the rows of a model.
std::string translateFilter(const Element& filter, const DbtModel& model, const DbtModels& models,
                            std::set<std::string>& uses);

}  // namespace coa::metric::interchange
