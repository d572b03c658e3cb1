#pragma once

#include <set>
#include <string>

#include "metric/interchange/dbt_models.h"

// The pieces of a dbt metric that need no other metric.
namespace coa::metric::interchange {

void checkMetricKeys(const Element& metric, Report& report);

// A constant, as in sum(1), tells no table, so it needs the metric's time column beside it.
std::string aggregateSql(const DbtMeasure& given, bool hasTime, std::set<std::string>& uses);
// An entity or a dimension of the model itself.
std::string propertyOf(const DbtModel& model, const Element& name, std::set<std::string>& uses);

// As SQL strings.
std::string intervalOf(const Element& window);
std::string grainOf(const Element& grain);

std::string accumulated(const std::string& sql, const Element& parameters, const Element& settings);
// With join_to_timespine, and `filled` with fill_nulls_with too.
std::string onAllPeriods(const std::string& sql, const Element& settings);
std::string filled(const std::string& sql, const Element& settings);

}  // namespace coa::metric::interchange
