#pragma once

#include <optional>

#include "metric/scope.h"

// Which table's rows an aggregate runs over. Each name allows some tables, and the one that all allow is the answer.
namespace coa::metric {

// The table that fits every name in the metric, if there is exactly one.
std::optional<schema::TableName> onlyTableOf(const Metric& metric, const Scope& scope);

// The table of one aggregate in a metric with no such table. Having none or several is an error.
schema::TableName tableOfAggregate(const sqltext::Node& call, const Metric& metric, const Scope& scope);

base::Error joinNotSupported(const std::string& metric);

}  // namespace coa::metric
