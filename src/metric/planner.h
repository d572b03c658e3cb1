#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "metric/binder.h"
#include "metric/timeline.h"

namespace coa::metric {

// Aggregates each table at its own grain, and only then brings the groups together.
class Planner {
 public:
  Planner(Context& context, const Request& request);

  // The request's keys, as the rows of a measure's table have them.
  const Keys& keysOf(const Measure& measure) { return factOf(measure).keys; }
  // With `fill`, periods that have no rows are listed too.
  Grouped plan(const Measures& measures, bool fill);

 private:
  // The request as seen from one table.
  struct Fact {
    Source* source = nullptr;
    relational::ExprPtr time;
    Keys keys;
    relational::Exprs filters;
  };

  // Measures that one pass over a table computes.
  struct Batch {
    const Fact* fact = nullptr;
    Keys keys;
    Measures measures;
    std::optional<Timeline> timeline;  // Of those with windows.
    Rows rows;
  };

  using Places = std::vector<std::size_t>;  // Among the request's keys.

  const Fact& factOf(const Measure& measure);
  std::vector<std::string> namesAt(const Places& places) const;
  std::deque<Batch> batchesOf(const Measures& measures, const Places& places);
  Grouped group(const Measures& measures, const Places& places);
  Grouped groupPlain(const Batch& batch);
  void openTicks(Batch& batch);
  Grouped groupWindowed(const Batch& batch, const Windows& windows, const Extent& extent, const Places& places);
  Extent extentOf(std::vector<Extent> parts);
  Grouped combine(std::vector<Grouped> parts, const Measures& measures, const Places& places);
  Grouped filled(Grouped grouped, const Measures& measures, const Places& places);
  Places placesOfTotal(const Measure& measure);
  void addTotals(Grouped& grouped, const Measures& measures);

  Context& context_;
  const Request& request_;
  bool namesMetricTime_;
  std::deque<Fact> facts_;
};

}  // namespace coa::metric
