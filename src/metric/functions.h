#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "metric/measure.h"
#include "sqltext/expression.h"

// The words that the metric language adds to SQL, and their arguments as they are written.
namespace coa::metric {

inline constexpr std::string_view kMetricTime = "metric_time";

bool isMetricTime(const sqltext::Node& node);
bool mentionsMetricTime(const sqltext::Node& node);

// A call such as rolling(...), which takes a metric.
bool isMetricFunction(const sqltext::Node& node);
std::vector<std::string> metricFunctionNames();
// per(...) or has(...), whose arguments are about other rows than the expression around it.
bool readsOtherRows(const sqltext::Node& node);

void checkArguments(const sqltext::Node& call, std::size_t least, std::size_t most, const std::string& usage);
void checkMetricFunction(const sqltext::Node& call);

Span spanAt(const sqltext::Node& call, std::size_t position, bool mayBeNegative);
Window windowOf(const sqltext::Node& call);

}  // namespace coa::metric
