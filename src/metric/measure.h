#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "metric/source.h"

namespace coa::metric {

// One step from the period that is reported to the times that count in it.
struct Window {
  enum class Kind : std::uint8_t { Previous, AtStart, Cumulative, Rolling, ToDate };
  enum class Pick : std::uint8_t { Last, First, Earliest, Average };  // Among the days of the period.

  Kind kind = Kind::Previous;
  Span span;  // Empty for Previous: one period of the query's grain.
  Grain grain = Grain::Day;
  Pick pick = Pick::Last;

  bool accumulates() const { return kind >= Kind::Cumulative; }
  bool operator==(const Window&) const = default;
};

using Windows = std::vector<Window>;  // Outermost first.

// Only the rows with the last or first time in their period count.
struct Snapshot {
  bool isLast = true;
  relational::ExprPtr time;
  relational::Exprs per;
};

// The aggregate is over later events, each of which is credited to the latest row of the measure's own source.
struct Conversion {
  std::shared_ptr<Source> source;
  relational::ExprPtr time;
  relational::Exprs conditions;
  relational::Exprs links;  // Between the two sources.
  std::optional<Span> within;
  relational::ColumnId firstEvents = 0;  // Their measure, which has the groups where nothing converts.
};

// One aggregate over the rows of one table. Formulas name its result as the column `id`.
struct Measure {
  relational::ColumnId id = 0;
  std::string name;  // Of the metric that it was first met in.
  std::shared_ptr<Source> source;
  relational::ExprPtr aggregate;
  relational::Exprs conditions;  // Unlike the aggregate's own FILTER, they also decide which groups there are.
  relational::ExprPtr time;      // Null unless something asks for it.
  relational::ExprPtr ofSelect;  // The column that is the value of a whole SELECT.
  Nature nature = Nature::Other;
  Windows windows;
  std::optional<relational::Exprs> totalWithin;  // Of a total: the dimensions that it is still grouped by.
  std::optional<Snapshot> snapshot;
  std::optional<Conversion> conversion;
};

using Measures = std::vector<const Measure*>;

// What the measures are asked by.
struct Request {
  std::vector<Term> keys;
  std::vector<std::string> names;  // Of the keys.
  std::vector<Term> filters;
  bool listsSelect = false;  // The rows of a whole SELECT are wanted as they are.
};

}  // namespace coa::metric
