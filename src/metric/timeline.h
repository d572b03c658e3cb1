#pragma once

#include <optional>
#include <vector>

#include "metric/rows.h"

namespace coa::metric {

// The first and last time that has rows, as local timestamps, in a relation of one row.
struct Extent {
  relational::RelationPtr relation;
  relational::ExprPtr first;
  relational::ExprPtr last;
};

// A row for each period that a query reports, and the times [from, until) that count in it.
struct Periods {
  relational::Select select;
  Keys keys;
  relational::ExprPtr from;  // Null when all earlier times count.
  relational::ExprPtr until;
  bool mayOverlap = false;  // Several rows can have the same keys.
};

// What a query's dimensions and filters say about one time. They are applied to a series of ticks, whole units such
// as days, in place of the rows. So they choose the periods to report, and hide no row from a window or an offset.
class Timeline {
 public:
  Timeline(Context& context, const Source& source, relational::ExprPtr time, const Keys& keys,
           const relational::Exprs& filters);

  // Whether the time alone decides it.
  bool decides(const relational::ExprPtr& value) const;
  // The positions of the keys that it decides, and of the one that is the start of their shortest period.
  const std::vector<std::size_t>& places() const { return places_; }
  std::optional<std::size_t> startPlace() const { return startPlace_; }
  const relational::Exprs& otherFilters() const { return otherFilters_; }
  bool hasPeriods() const { return !places_.empty() && !isTooFine_; }

  // Makes the ticks fine enough, and refuses windows that the query leaves undefined.
  void admit(const Measure& measure);
  // Whether all the rows of a tick agree in the keys and filters.
  bool isExact() const { return isExact_; }
  relational::ExprPtr tickOfRow() const;
  relational::ExprPtr atTick(const relational::ExprPtr& value, const relational::ExprPtr& tick) const;
  const relational::Exprs& filters() const { return filters_; }
  // Conditions on the time that keep all the rows which these measures need.
  relational::Exprs limitsFor(const Measures& measures) const;

  Periods periods(const Windows& windows, const Extent& extent) const;
  // Joins rows that have a tick to the periods in which they count. Returns the keys of those.
  Keys join(relational::Select& rows, const relational::ExprPtr& tick, Periods periods) const;

 private:
  struct Range {
    relational::ExprPtr from;
    relational::ExprPtr until;
  };

  void addKey(std::size_t place, const relational::Output& key);
  void addFilter(const relational::ExprPtr& filter);
  Grain resolutionOf(const relational::ExprPtr& value) const;
  bool hasConditionOnTime(const relational::ExprPtr& condition) const;
  relational::ExprPtr endBefore(const Range& range, const Span& span) const;
  Range rangeOf(const Windows& windows, Range period) const;
  relational::Select ticks(const Windows& windows, const Extent& extent) const;
  void keepChosenTicks(relational::Select& select, const relational::ExprPtr& tick) const;

  Context& context_;
  relational::ExprPtr time_;
  relational::ExprPtr column_;  // The time before any grain that its own definition gives it.
  std::optional<DateTable> dateTable_;
  std::vector<std::size_t> places_;
  std::optional<std::size_t> startPlace_;
  Keys keys_;
  relational::Exprs filters_;
  relational::Exprs otherFilters_;
  relational::ExprPtr lower_;  // Local timestamps, both included.
  relational::ExprPtr upper_;
  Grain unit_ = Grain::Month;
  std::optional<Grain> grain_;  // The finest among the keys.
  bool keysAreStarts_ = true;
  bool filtersAreBounds_ = true;
  bool isExact_ = true;
  bool isTooFine_ = false;
};

}  // namespace coa::metric
