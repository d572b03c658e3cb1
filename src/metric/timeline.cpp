#include "metric/timeline.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/allowlist.h"
#include "metric/subexpressions.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using rel::TypeKind;

ExprPtr extreme(const char* function, const ExprPtr& known, const ExprPtr& other) {
  return known && !rel::same(known, other)
             ? rel::function(function, {known, other}, TypeKind::Timestamp, {.nulls = rel::Nulls::Unknown})
             : other;
}

ExprPtr seriesOf(const ExprPtr& first, const ExprPtr& last, Grain unit) {
  return rel::function("pg_catalog.generate_series", {first, last, intervalOf(lengthOf(unit))}, TypeKind::Timestamp,
                       {.nulls = rel::Nulls::Unknown});
}

bool picksAmongDays(const Window& window) { return window.pick >= Window::Pick::Earliest; }

// What a window picks its value among: days, unless it is itself measured in less.
Grain stepOf(const Window& window) {
  return std::min(Grain::Day, window.kind == Window::Kind::ToDate ? unitOf(window.grain) : unitOf(window.span));
}

ExprPtr numberedBy(const ExprPtr& tick, Exprs partition) {
  return rel::over(rel::function("pg_catalog.row_number", {}, TypeKind::BigInt), std::move(partition), {tick});
}

}  // namespace

Timeline::Timeline(Context& context, const Source& source, ExprPtr time, const Keys& keys, const Exprs& filters)
    : context_(context), time_(std::move(time)), column_(time_) {
  for (std::optional<Periodic> own; (own = context.calendar.periodicOf(column_)) && own->isStart;) {
    column_ = own->time;
    unit_ = std::min(unit_, unitOf(own->grain));
    isExact_ = false;
  }
  dateTable_ = source.dateTableOf(column_);
  for (std::size_t i = 0; i < keys.size(); ++i) {
    if (decides(keys[i].value)) {
      addKey(i, keys[i]);
    }
  }
  for (const ExprPtr& filter : filters) {
    if (decides(filter)) {
      addFilter(filter);
    } else {
      otherFilters_.push_back(filter);
    }
  }
  unit_ = keys_.empty() ? std::min(unit_, Grain::Day) : unit_;
}

bool Timeline::decides(const ExprPtr& value) const {
  Exprs inputs = {column_};
  if (dateTable_) {
    const rel::Scan& scan = *dateTable_->relation->as<rel::Scan>();
    for (int i = 0; i < std::ssize(scan.table->columns); ++i) {
      inputs.push_back(scan.columnAt(i));
    }
  }
  return isFunctionOf(value, inputs);
}

Grain Timeline::resolutionOf(const ExprPtr& value) const {
  return isFunctionOf(value, {column_}) ? context_.calendar.resolutionOf(value, column_) : Grain::Day;
}

void Timeline::addKey(std::size_t place, const rel::Output& key) {
  places_.push_back(place);
  keys_.push_back(key);
  const Grain resolution = resolutionOf(key.value);
  isTooFine_ |= resolution == Grain::Instant;
  isExact_ = isExact_ && isFunctionOf(key.value, {column_});
  unit_ = std::min(unit_, std::max(resolution, Grain::Second));
  std::optional<Periodic> periodic = context_.calendar.periodicOf(key.value);
  if (!periodic && key.value->kind == rel::ExprKind::Column && key.value->type.kind == TypeKind::Date &&
      (rel::same(key.value, column_) || rel::same(key.value, dateTable_->day))) {
    periodic = {key.value, key.value, Grain::Day, true};
  }
  keysAreStarts_ = keysAreStarts_ && periodic && periodic->isStart;
  if (periodic && (!grain_ || periodic->grain < *grain_)) {
    grain_ = periodic->grain;
    startPlace_ = periodic->isStart ? std::optional(place) : startPlace_;
  }
}

void Timeline::addFilter(const ExprPtr& filter) {
  filters_.push_back(filter);
  const Grain resolution = resolutionOf(filter);
  isExact_ = isExact_ && resolution != Grain::Instant && isFunctionOf(filter, {column_});
  unit_ = std::min(unit_, resolution == Grain::Instant ? Grain::Day : resolution);
  const Exprs& sides = filter->arguments;
  const std::string& name = filter->text;
  const bool isBound = filter->kind == rel::ExprKind::Operator && sides.size() == 2 && isOrdering(name) &&
                       (rel::same(sides[0], time_) || rel::same(sides[0], column_)) &&
                       rel::columnsOf(sides[1]).empty() && (isTime(sides[1]->type) || isUntyped(sides[1]));
  filtersAreBounds_ = filtersAreBounds_ && isBound;
  if (!isBound) {
    return;
  }
  const ExprPtr moment = context_.calendar.localConstant(sides[1], sides[0]->type);
  if (name[0] != '<') {
    lower_ = extreme("GREATEST", lower_, moment);
  }
  if (name[0] != '>') {
    upper_ = extreme("LEAST", upper_, name == "<" ? justBefore(moment) : moment);
  }
}

bool Timeline::hasConditionOnTime(const ExprPtr& condition) const {
  base::checkpoint();
  const auto isOfTime = [this](const ExprPtr& part) { return decides(part); };
  return (condition->type.kind == TypeKind::Boolean && decides(condition)) ||
         (condition->kind == rel::ExprKind::Fragment && std::ranges::any_of(condition->arguments, isOfTime)) ||
         std::ranges::any_of(condition->arguments, [this](const ExprPtr& part) { return hasConditionOnTime(part); });
}

void Timeline::admit(const Measure& measure) {
  const auto refusal = [&](const std::string& need) {
    return base::Error(sqlstate::kFeatureNotSupported,
                       "metric \"" + measure.name + "\" is asked over a window or an offset, so " + need);
  };
  if (isTooFine_ && !context_.isCheck) {
    throw refusal("its time needs a grain").withHint("Group by one such as metric_time:day.");
  }
  if (std::ranges::any_of(otherFilters_, [this](const ExprPtr& filter) { return hasConditionOnTime(filter); })) {
    throw refusal("a condition on its time cannot be mixed with one on other columns")
        .withHint("Join the two with AND.");
  }
  if (measure.source->readsChildren(time_) && !ignoresRepeats(measure)) {
    throw refusal("its time must have one value for each row").withHint("Aggregate the table that has the time.");
  }
  if (keys_.empty() && filters_.empty() && std::ranges::none_of(measure.windows, &Window::accumulates)) {
    throw refusal("it needs a period")
        .withHint("Group by metric_time:month or the like, or filter on its time column.");
  }
  for (const Window& window : measure.windows) {
    if (window.kind == Window::Kind::Previous && window.span == Span() && !grain_) {
      throw refusal("it needs a time grain")
          .withHint("Group by metric_time:month or the like, or write previous(metric, '1 month').");
    }
    const bool hasGrain = window.kind == Window::Kind::AtStart || window.kind == Window::Kind::ToDate;
    unit_ = std::min({unit_, hasGrain ? unitOf(window.grain) : unitOf(window.span),
                      window.pick == Window::Pick::Last ? Grain::Month : Grain::Day});
  }
}

ExprPtr Timeline::tickOfRow() const {
  const ExprPtr local = context_.calendar.local(time_);
  return time_->type.kind == TypeKind::Date && unit_ <= Grain::Day ? local : context_.calendar.truncate(local, unit_);
}

ExprPtr Timeline::atTick(const ExprPtr& value, const ExprPtr& tick) const {
  const ExprPtr time = column_->type.kind == TypeKind::Date ? rel::cast(tick, TypeKind::Date)
                                                            : context_.calendar.comparableWith(tick, column_->type);
  return replaced(replaced(value, context_.calendar.local(column_), tick), column_, time);
}

// Whole months go to whole months, whatever their lengths. Otherwise the last tick goes to the tick of the same number.
ExprPtr Timeline::endBefore(const Range& range, const Span& span) const {
  ExprPtr whole = earlier(range.until, span);
  if (span.months == 0 || unit_ == Grain::Month) {
    return whole;
  }
  const auto startsMonth = [this](const ExprPtr& moment) {
    return moment ? rel::binary(moment, "=", context_.calendar.truncate(moment, Grain::Month), TypeKind::Boolean)
                  : rel::boolean(true);
  };
  const ExprPtr byTick = later(earlier(earlier(range.until, lengthOf(unit_)), span), lengthOf(unit_));
  return grain_ && *grain_ < Grain::Month
             ? byTick
             : rel::caseOf({rel::allOf({startsMonth(range.from), startsMonth(range.until)}), whole, byTick});
}

Timeline::Range Timeline::rangeOf(const Windows& windows, Range period) const {
  const Calendar& calendar = context_.calendar;
  for (const Window& window : windows) {
    // Earliest has a period for each day, which an offset around it may have widened again.
    const bool takesFirstDay = (window.pick == Window::Pick::First && !(keys_.empty() && filters_.empty())) ||
                               (window.pick == Window::Pick::Earliest && !keys_.empty());
    if (takesFirstDay && period.from) {
      period.until = extreme("LEAST", period.until, later(period.from, lengthOf(stepOf(window))));
    }
    const Span span = window.span == Span() ? lengthOf(grain_.value_or(Grain::Day)) : window.span;
    switch (window.kind) {
      case Window::Kind::Previous:
        period = {period.from ? earlier(period.from, span) : nullptr, endBefore(period, span)};
        break;
      case Window::Kind::AtStart:
        period.from = calendar.truncate(period.from ? period.from : justBefore(period.until), window.grain);
        period.until = later(period.from, span);
        break;
      case Window::Kind::Cumulative:
        period.from = nullptr;
        break;
      case Window::Kind::Rolling:
        period.from = endBefore(period, span);
        break;
      case Window::Kind::ToDate:
        period.from = calendar.truncate(justBefore(period.until), window.grain);
        break;
    }
  }
  return period;
}

Exprs Timeline::limitsFor(const Measures& measures) const {
  const Calendar& calendar = context_.calendar;
  const ExprPtr first = lower_ ? calendar.truncate(lower_, unit_) : nullptr;
  ExprPtr from;
  bool hasFrom = first != nullptr;
  bool hasUntil = upper_ != nullptr;
  for (const Measure* measure : measures) {
    const ExprPtr needed = first ? rangeOf(measure->windows, {first, later(first, lengthOf(unit_))}).from : nullptr;
    hasFrom = hasFrom && needed;
    from = hasFrom ? extreme("LEAST", from, needed) : nullptr;
    hasUntil = hasUntil && std::ranges::all_of(measure->windows, [](const Window& window) {
                 return window.kind != Window::Kind::AtStart && (window.span == Span() || window.span.isPositive());
               });
  }
  Exprs conditions;
  if (hasFrom) {
    conditions.push_back(rel::compare(time_, ">=", calendar.comparableWith(from, time_->type)));
  }
  if (hasUntil) {
    const ExprPtr until = later(calendar.truncate(upper_, unit_), lengthOf(unit_));
    conditions.push_back(rel::compare(time_, "<", calendar.comparableWith(until, time_->type)));
  }
  return conditions;
}

// From the filter's bounds, or else over the whole periods that have rows. With no periods, up to now.
rel::Select Timeline::ticks(const Windows& windows, const Extent& extent) const {
  const Calendar& calendar = context_.calendar;
  const Grain whole = keysAreStarts_ && grain_ ? *grain_ : Grain::Year;
  const ExprPtr first = lower_ ? lower_ : calendar.truncate(extent.first, keys_.empty() ? Grain::Month : whole);
  ExprPtr last = upper_ ? upper_ : justBefore(later(calendar.truncate(extent.last, whole), lengthOf(whole)));
  if (!upper_ && keys_.empty() && filtersAreBounds_) {
    const bool takesAll = windows.size() == 1 && windows[0].kind == Window::Kind::Cumulative;
    last = takesAll ? extreme("GREATEST", lower_, extent.last) : calendar.local(nowOf(context_.query));
  }
  rel::Select series;
  const ExprPtr tick = seriesOf(calendar.truncate(first, unit_), last, unit_);
  if (rel::mentions(tick, *extent.relation)) {
    series.from = {extent.relation};
  }
  context_.ids.expose(series, "tick", tick);
  return series;
}

void Timeline::keepChosenTicks(rel::Select& select, const ExprPtr& tick) const {
  const auto needsTable = [&](const ExprPtr& value) {
    return rel::mentions(atTick(value, tick), *dateTable_->relation);
  };
  if (dateTable_ &&
      (std::ranges::any_of(filters_, needsTable) || std::ranges::any_of(keys_, needsTable, &rel::Output::value))) {
    select.from.push_back(dateTable_->relation);
    select.where.push_back(rel::equal(dateTable_->day, rel::cast(tick, TypeKind::Date)));
  }
  for (const ExprPtr& filter : filters_) {
    // A filter that cuts through a tick takes all of it.
    const ExprPtr atEnd = resolutionOf(filter) == Grain::Instant
                              ? atTick(filter, justBefore(later(tick, lengthOf(unit_))))
                              : rel::boolean(false);
    rel::addCondition(select.where, rel::anyOf({atTick(filter, tick), atEnd}));
  }
}

Periods Timeline::periods(const Windows& windows, const Extent& extent) const {
  rel::ColumnIds& ids = context_.ids;
  rel::Select series = ticks(windows, extent);
  ExprPtr tick = series.outputs[0].expr();
  Periods periods{.keys = keys_};
  // A group such as Mondays has gaps. An offset moves each run of ticks on its own.
  periods.mayOverlap =
      !windows.empty() && std::ranges::none_of(windows, &Window::accumulates) && !(keysAreStarts_ && filtersAreBounds_);
  ExprPtr number;
  if (periods.mayOverlap) {
    series = {.from = {rel::makeRelation(std::move(series))}};
    number = ids.expose(series, "number", numberedBy(tick, {}));
    tick = ids.expose(series, "tick", tick);
  }
  rel::Select select{.from = {rel::makeRelation(std::move(series))}};
  keepChosenTicks(select, tick);
  Exprs groups;
  for (rel::Output& key : periods.keys) {
    groups.push_back(key.value = atTick(key.value, tick));
  }
  if (periods.mayOverlap) {
    const ExprPtr run = rel::binary(number, "-", numberedBy(tick, groups), TypeKind::BigInt);
    for (std::size_t i = 0; i < groups.size(); ++i) {
      groups[i] = periods.keys[i].value = ids.expose(select, keys_[i].name, groups[i]);
    }
    groups.push_back(ids.expose(select, "run", run));
    tick = ids.expose(select, "tick", tick);
    select = {.from = {rel::makeRelation(std::move(select))}};
  }
  const auto picking = std::ranges::find_if(windows, picksAmongDays);
  if (picking != windows.end() && !keys_.empty() && (!grain_ || *grain_ > stepOf(*picking))) {
    const Grain step = stepOf(*picking);
    const ExprPtr start = step == Grain::Day ? rel::cast(tick, TypeKind::Date) : context_.calendar.truncate(tick, step);
    groups.push_back(periods.keys.emplace_back(rel::Output{0, "day", start}).value);
  }
  select.groupBy = groups;
  for (rel::Output& key : periods.keys) {
    key.value = ids.expose(select, key.name, key.value);
  }
  const Range period{ids.expose(select, "starts", callAggregate("min", {tick}, false)),
                     ids.expose(select, "ends", later(callAggregate("max", {tick}, false), lengthOf(unit_)))};
  periods.select.from = {rel::makeRelation(std::move(select))};
  if (!keysAreStarts_ && !upper_) {
    periods.select.from.push_back(extent.relation);
    periods.select.where = {rel::compare(period.from, "<=", extent.last)};
  }
  const Range range = rangeOf(windows, period);
  periods.from = range.from;
  periods.until = range.until;
  return periods;
}

Keys Timeline::join(rel::Select& rows, const ExprPtr& tick, Periods periods) const {
  rel::Select& select = periods.select;
  for (rel::Output& key : periods.keys) {
    key.value = context_.ids.expose(select, key.name, key.value);
  }
  // Listing the ticks of each period lets the join hash.
  if (periods.from) {
    select.distinct = periods.mayOverlap;
    const ExprPtr counted = seriesOf(periods.from, justBefore(periods.until), unit_);
    rows.where.push_back(rel::equal(tick, context_.ids.expose(select, "tick", counted)));
  } else {
    rows.where.push_back(rel::compare(tick, "<", context_.ids.expose(select, "until", periods.until)));
  }
  rows.from.push_back(rel::makeRelation(std::move(select)));
  return periods.keys;
}

}  // namespace coa::metric
