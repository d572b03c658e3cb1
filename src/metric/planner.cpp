#include "metric/planner.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/row_translator.h"
#include "metric/running_totals.h"
#include "metric/subexpressions.h"
#include "metric/whole_select.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using rel::TypeKind;

bool isSameSnapshot(const Measure& left, const Measure& right) {
  if (!left.snapshot || !right.snapshot) {
    return !left.snapshot && !right.snapshot;
  }
  return left.snapshot->isLast == right.snapshot->isLast && rel::same(left.snapshot->time, right.snapshot->time) &&
         std::ranges::equal(left.snapshot->per, right.snapshot->per, rel::same) &&
         std::ranges::equal(left.conditions, right.conditions, rel::same);
}

// Each group has the value in at most one of its rows.
ExprPtr theOneValue(const ExprPtr& column) {
  const TypeKind kind = column->type.kind;
  if (kind == TypeKind::Other || kind == TypeKind::Jsonb || kind == TypeKind::Uuid || kind == TypeKind::Bytea) {
    return onlyValueOf(column);
  }
  return callAggregate(kind == TypeKind::Boolean ? "bool_or" : "max", {column}, false);
}

// Unlike IS NOT DISTINCT FROM, this can be hashed.
ExprPtr isSameGroup(const ExprPtr& left, const ExprPtr& right) {
  const auto boxed = [](const ExprPtr& key) {
    return arrayOf({key->type.kind == TypeKind::Text && !key->type.detail ? castToNamed(key, "text", "") : key});
  };
  return rel::binary(boxed(left), "=", boxed(right), TypeKind::Boolean);
}

}  // namespace

Planner::Planner(Context& context, const Request& request)
    : context_(context), request_(request), namesMetricTime_(namesMetricTime(request)) {}

const Planner::Fact& Planner::factOf(const Measure& measure) {
  for (const Fact& fact : facts_) {
    if (fact.source == measure.source.get() && (!namesMetricTime_ || rel::same(fact.time, measure.time))) {
      return fact;
    }
  }
  Fact fact{measure.source.get(), measure.time};
  RowTranslator rows(context_, *fact.source, [&] { return measure.time; });
  for (std::size_t i = 0; i < request_.keys.size(); ++i) {
    fact.keys.push_back({0, request_.names[i], groupable(rows.dimension(request_.keys[i]))});
  }
  rel::addCondition(fact.filters, rows.filter(request_.filters, true));
  return facts_.emplace_back(std::move(fact));
}

std::vector<std::string> Planner::namesAt(const Places& places) const {
  std::vector<std::string> names;
  std::ranges::transform(places, std::back_inserter(names), [this](std::size_t i) { return request_.names[i]; });
  return names;
}

std::deque<Planner::Batch> Planner::batchesOf(const Measures& measures, const Places& places) {
  Measures ordered = measures;
  std::ranges::stable_partition(ordered, [](const Measure* measure) { return !measure->windows.empty(); });
  std::deque<Batch> batches;
  for (const Measure* measure : ordered) {
    base::checkpoint();
    const Fact& fact = factOf(*measure);
    const auto fits = [&](const Batch& batch) {
      const Measure& first = *batch.measures[0];
      if (batch.fact != &fact || first.conversion || measure->conversion || !isSameSnapshot(first, *measure)) {
        return false;
      }
      if (measure->windows.empty()) {
        return !batch.timeline || (batch.timeline->isExact() && isSplittable(first) && isSplittable(*measure) &&
                                   !fact.source->readsChildren(first.time));
      }
      return rel::same(first.time, measure->time) && isSplittable(first) == isSplittable(*measure);
    };
    const auto found = std::ranges::find_if(batches, fits);
    Batch& batch = found != batches.end() ? *found : batches.emplace_back(Batch{&fact});
    if (batch.measures.empty()) {
      std::ranges::transform(places, std::back_inserter(batch.keys), [&](std::size_t i) { return fact.keys[i]; });
    }
    batch.measures.push_back(measure);
    if (!measure->windows.empty()) {
      if (!batch.timeline) {
        batch.timeline.emplace(context_, *fact.source, measure->time, batch.keys, fact.filters);
      }
      batch.timeline->admit(*measure);
    }
  }
  return batches;
}

Grouped Planner::groupPlain(const Batch& batch) {
  const Measure& first = *batch.measures[0];
  Rows rows = openRows(context_, batch.measures, batch.keys, batch.fact->filters, {});
  if (first.snapshot) {
    Places periods = Timeline(context_, *first.source, first.snapshot->time, batch.keys, {}).places();
    for (std::size_t i = 0; i < batch.keys.size(); ++i) {
      if (context_.calendar.periodicOf(batch.keys[i].value) ||
          (first.time && isFunctionOf(batch.keys[i].value, {first.time}))) {
        periods.push_back(i);
      }
    }
    std::ranges::sort(periods);
    periods.erase(std::ranges::unique(periods).begin(), periods.end());
    keepSnapshot(context_, rows, *first.snapshot, periods);
  }
  Grouped grouped = groupRows(std::move(rows));
  if (request_.listsSelect && batch.measures.size() == 1) {
    grouped.select.groupBy.reset();
    grouped.values[first.id] = first.ofSelect;
  }
  return grouped;
}

// The rows by the keys that time does not decide, and then by their tick.
void Planner::openTicks(Batch& batch) {
  const Timeline& timeline = *batch.timeline;
  Keys keys = batch.keys;
  std::erase_if(keys, [&](const rel::Output& key) { return timeline.decides(key.value); });
  keys.push_back({0, "tick", timeline.tickOfRow()});
  Exprs filters = timeline.limitsFor(batch.measures);
  filters.insert(filters.end(), timeline.otherFilters().begin(), timeline.otherFilters().end());
  batch.rows = openRows(context_, batch.measures, std::move(keys), filters, {});
  shareRows(context_, batch.rows, batch.fact->source->root().relation->as<rel::Scan>()->table->name.name + "_by_time");
}

Grouped Planner::groupWindowed(const Batch& batch, const Windows& windows, const Extent& extent, const Places& places) {
  const Timeline& timeline = *batch.timeline;
  Rows rows = batch.rows;
  std::erase_if(rows.parts, [&](const Part& part) { return part.measure->windows != windows; });
  const ExprPtr tick = rows.keys.back().value;
  rows.keys.pop_back();
  const std::size_t others = rows.keys.size();
  std::optional<Periods> periods = windows.empty() ? std::nullopt : std::optional(timeline.periods(windows, extent));
  Grouped grouped;
  if (periods && !periods->from && !periods->keys.empty() && isSplittable(*batch.measures[0])) {
    grouped = runningTotals(context_, rows, tick, std::move(*periods));
  } else {
    if (periods) {
      std::ranges::move(timeline.join(rows.select, tick, std::move(*periods)), std::back_inserter(rows.keys));
    } else {
      for (const std::size_t place : timeline.places()) {
        rows.keys.push_back({0, batch.keys[place].name, timeline.atTick(batch.keys[place].value, tick)});
      }
      std::ranges::transform(timeline.filters(), std::back_inserter(rows.select.where),
                             [&](const ExprPtr& filter) { return timeline.atTick(filter, tick); });
    }
    if (const std::optional<Snapshot>& snapshot = batch.measures[0]->snapshot) {
      Places ofTime(rows.keys.size() - others);
      std::iota(ofTime.begin(), ofTime.end(), others);
      keepSnapshot(context_, rows, *snapshot, ofTime);
    }
    grouped = groupRows(std::move(rows));
  }
  // Back into the query's order. The day to pick by stays last.
  for (std::size_t i = 0; i < timeline.places().size(); ++i) {
    const auto key = grouped.keys.begin() + static_cast<std::ptrdiff_t>(others + i);
    std::rotate(grouped.keys.begin() + static_cast<std::ptrdiff_t>(timeline.places()[i]), key, key + 1);
  }
  if (grouped.keys.size() > places.size()) {
    nest(context_, grouped, namesAt(places), batch.measures);
    const ExprPtr day = grouped.keys.back();
    const bool averages = std::ranges::count(windows, Window::Pick::Average, &Window::pick) > 0;
    grouped.keys.pop_back();
    grouped.select.groupBy = grouped.keys;
    for (auto& [id, value] : grouped.values) {
      value = averages
                  ? callAggregate("avg", {value}, false)
                  : rel::fragment({"(pg_catalog.array_agg(", " ORDER BY ", ") FILTER (WHERE ", " IS NOT NULL))[1]"},
                                  {value, day, value}, value->type);
    }
  }
  return grouped;
}

// Each part is a relation, and a time of its rows.
Extent Planner::extentOf(std::vector<Extent> parts) {
  rel::Select select{.groupBy = Exprs(), .sharedAs = "extent"};
  if (parts.size() > 1) {
    rel::UnionAll all{.fields = {{context_.ids.next(), "tick", TypeKind::Timestamp}}};
    for (const Extent& part : parts) {
      all.inputs.push_back(
          rel::makeRelation(rel::Select{.from = {part.relation}, .outputs = {{0, "tick", part.first}}}));
    }
    const ExprPtr tick = all.fields[0].expr();
    parts = {{rel::makeRelation(std::move(all)), tick}};
  }
  select.from = {parts[0].relation};
  select.where = {callFunction("isfinite", {parts[0].first})};
  const ExprPtr first = context_.ids.expose(select, "first_tick", callAggregate("min", {parts[0].first}, false));
  const ExprPtr last = context_.ids.expose(select, "last_tick", callAggregate("max", {parts[0].first}, false));
  return {rel::makeRelation(std::move(select)), first, last};
}

Grouped Planner::group(const Measures& measures, const Places& places) {
  std::deque<Batch> batches = batchesOf(measures, places);
  const std::optional<std::size_t> start = batches[0].timeline ? batches[0].timeline->startPlace() : std::nullopt;
  std::vector<Grouped> parts;
  std::vector<Extent> times;  // All windows run to the last period that any measure has.
  for (Batch& batch : batches) {
    if (batch.timeline) {
      openTicks(batch);
      times.push_back({batch.rows.select.from[0], batch.rows.keys.back().value});
      continue;
    }
    Grouped& plain = parts.emplace_back(groupPlain(batch));
    if (start && isTime(plain.keys[*start]->type)) {
      nest(context_, plain, namesAt(places), measures, batch.measures[0]->name + "_by_period");
      times.push_back({plain.select.from[0], context_.calendar.local(plain.keys[*start])});
    }
  }
  const Extent extent = times.empty() ? Extent() : extentOf(std::move(times));
  for (const Batch& batch : batches) {
    std::vector<Windows> done;
    for (const Measure* measure : batch.timeline ? batch.measures : Measures()) {
      if (std::ranges::count(done, measure->windows) == 0) {
        parts.push_back(groupWindowed(batch, done.emplace_back(measure->windows), extent, places));
      }
    }
  }
  return combine(std::move(parts), measures, places);
}

// A union that is grouped again, since a full join would keep null keys apart.
Grouped Planner::combine(std::vector<Grouped> parts, const Measures& measures, const Places& places) {
  if (parts.size() == 1) {
    return std::move(parts[0]);
  }
  Grouped result;
  if (places.empty()) {
    for (Grouped& part : parts) {
      nest(context_, part, {}, measures);
      result.select.from.push_back(part.select.from[0]);
      result.values.merge(part.values);
    }
    return result;
  }
  rel::UnionAll all;
  for (std::size_t i = 0; i < places.size(); ++i) {
    all.fields.push_back({context_.ids.next(), request_.names[places[i]], parts[0].keys[i]->type});
    result.keys.push_back(all.fields.back().expr());
    for (Grouped& part : parts) {
      part.select.outputs.push_back({0, all.fields.back().name, part.keys[i]});
    }
  }
  for (const Measure* measure : measures) {
    base::checkpoint();
    const auto owner =
        std::ranges::find_if(parts, [&](const Grouped& part) { return part.values.contains(measure->id); });
    const ExprPtr value = owner->values.at(measure->id);
    all.fields.push_back({context_.ids.next(), measure->name, value->type});
    result.values[measure->id] = orZero(*measure, theOneValue(all.fields.back().expr()));
    for (Grouped& part : parts) {
      part.select.outputs.push_back({0, measure->name, &part == &*owner ? value : rel::null(value->type)});
    }
  }
  for (Grouped& part : parts) {
    all.inputs.push_back(rel::makeRelation(std::move(part.select)));
  }
  result.select = {.from = {rel::makeRelation(std::move(all))}, .groupBy = result.keys};
  return result;
}

// Adds every period for each combination of the other keys that has a row.
Grouped Planner::filled(Grouped grouped, const Measures& measures, const Places& places) {
  const Fact& fact = factOf(*measures[0]);
  ExprPtr time;
  for (const rel::Output& key : fact.keys) {
    const std::optional<Periodic> periodic = context_.calendar.periodicOf(key.value);
    if (!time && (periodic ? periodic->isStart : key.value->type.kind == TypeKind::Date)) {
      time = periodic ? periodic->time : key.value;
    }
  }
  if (!time) {
    return grouped;
  }
  const Timeline timeline(context_, *fact.source, time, fact.keys, fact.filters);
  if (!timeline.hasPeriods() || !timeline.startPlace()) {
    return grouped;
  }
  nest(context_, grouped, request_.names, measures, "found");
  const rel::RelationPtr found = grouped.select.from[0];
  Periods periods =
      timeline.periods({}, extentOf({{found, context_.calendar.local(grouped.keys[*timeline.startPlace()])}}));
  Grouped grid{std::move(periods.select)};
  rel::Select others{.from = {found}, .distinct = true};
  auto period = periods.keys.begin();
  for (const std::size_t i : places) {
    grid.keys.push_back(timeline.decides(fact.keys[i].value)
                            ? (period++)->value
                            : context_.ids.expose(others, request_.names[i], grouped.keys[i]));
  }
  if (!others.outputs.empty()) {
    grid.select.from.push_back(rel::makeRelation(std::move(others)));
  }
  return combine({std::move(grouped), std::move(grid)}, measures, places);
}

// A window is of one period, so its total keeps the periods apart.
Planner::Places Planner::placesOfTotal(const Measure& measure) {
  const Keys& keys = keysOf(measure);
  Places places =
      measure.windows.empty() ? Places() : Timeline(context_, *measure.source, measure.time, keys, {}).places();
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (isFunctionOf(keys[i].value, *measure.totalWithin) && std::ranges::count(places, i) == 0) {
      places.push_back(i);
    }
  }
  for (const ExprPtr& kept : *measure.totalWithin) {
    const std::optional<Periodic> period = context_.calendar.periodicOf(kept);
    const auto isOf = [&](const ExprPtr& input) {
      return std::ranges::any_of(keys, [&](const rel::Output& key) { return isFunctionOf(key.value, {input}); });
    };
    if (period && isOf(period->time) && !isOf(kept)) {
      throw base::Error(
          sqlstate::kFeatureNotSupported,
          "metric \"" + measure.name + "\" is a share or total within each " + std::string(nameOf(period->grain)))
          .withHint("Add that grain to the dimensions.");
    }
  }
  std::ranges::sort(places);
  return places;
}

// The sum of the groups where that is the total, or else the measure again at the coarser grain.
void Planner::addTotals(Grouped& grouped, const Measures& measures) {
  bool isNested = false;
  for (const Measure* measure : measures) {
    const Places places = measure->totalWithin ? placesOfTotal(*measure) : Places();
    if (!measure->totalWithin || places.size() == request_.keys.size()) {
      continue;
    }
    if (!std::exchange(isNested, true)) {
      nest(context_, grouped, request_.names, measures);
    }
    Exprs kept;
    std::ranges::transform(places, std::back_inserter(kept), [&](std::size_t i) { return grouped.keys[i]; });
    ExprPtr& value = grouped.values.at(measure->id);
    const auto repeatsRows = [&](const rel::Output& key) { return measure->source->readsChildren(key.value); };
    if (isAdditive(*measure) && measure->windows.empty() && std::ranges::none_of(keysOf(*measure), repeatsRows)) {
      const ExprPtr sum = rel::over(callAggregate("sum", {value}, false), std::move(kept), {});
      value = value->type.kind == TypeKind::BigInt ? rel::cast(sum, TypeKind::BigInt) : sum;
      continue;
    }
    Grouped total = group({measure}, places);
    nest(context_, total, namesAt(places), measures);
    rel::LeftJoin& join = grouped.select.leftJoins.emplace_back(rel::LeftJoin{total.select.from[0]});
    std::ranges::transform(total.keys, kept, std::back_inserter(join.on), isSameGroup);
    value = orZero(*measure, total.values.at(measure->id));
  }
  if (isNested) {
    nest(context_, grouped, request_.names, measures);  // A later WHERE must not reach the window calls.
  }
}

Grouped Planner::plan(const Measures& measures, bool fill) {
  Places places(request_.keys.size());
  std::iota(places.begin(), places.end(), 0);
  Grouped grouped = group(measures, places);
  if (fill) {
    grouped = filled(std::move(grouped), measures, places);
  }
  addTotals(grouped, measures);
  return grouped;
}

}  // namespace coa::metric
