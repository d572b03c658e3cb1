#pragma once

#include <string>

#include "metric/library.h"
#include "sqltext/expression.h"

// The elements of a query's `metrics` and `dimensions`. A metric view reads its columns as the query does.
namespace coa::metric {

struct MetricEntry {
  const Metric* named = nullptr;  // Null for a formula.
  std::string expression;         // Without the alias.
  std::string alias;
};

// A metric's own name needs no quotes, whatever it holds.
MetricEntry readMetricEntry(const std::string& text, Library& library);

// With metric_time and metric_time__month written out as grains.
sqltext::Aliased parseDimension(const std::string& text);

struct DimensionEntry {
  std::string expression;  // A grain that follows it applies to all of it.
  std::string grain;       // As nameOf spells it, or empty.
};

DimensionEntry readDimensionEntry(const std::string& text);

}  // namespace coa::metric
