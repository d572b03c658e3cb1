#include "metric/rows.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/aggregates.h"
#include "metric/allowlist.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using rel::TypeKind;

Exprs readBy(const Rows& rows) {
  Exprs read = rows.carried;
  for (const Part& part : rows.parts) {
    read.push_back(part.aggregate);
    read.insert(read.end(), part.conditions.begin(), part.conditions.end());
  }
  return read;
}

// Outputs the columns of the block's inputs that the expressions read, under their own ids.
void passOn(rel::Select& select, const Exprs& read) {
  const rel::ColumnSet used = rel::columnsOf(rel::row(read));
  const auto pass = [&](const std::string& name, const ExprPtr& column) {
    if (used.contains(column->id)) {
      select.outputs.push_back({column->id, name, column});
    }
  };
  rel::forEachInput(select, [&](const rel::RelationPtr& input) {
    if (const auto* scan = input->as<rel::Scan>()) {
      pass("row_id", rel::column(scan->rowNumberId(), TypeKind::BigInt));
      for (int i = 0; i < std::ssize(scan->table->columns); ++i) {
        pass(scan->table->columns[i].name, scan->columnAt(i));
      }
    } else {
      std::ranges::for_each(input->as<rel::Select>()->outputs,
                            [&](const rel::Output& output) { pass(output.name, output.expr()); });
    }
  });
}

void nestRows(Context& context, Rows& rows, const Exprs& alsoRead = {}) {
  for (rel::Output& key : rows.keys) {
    key.value = context.ids.expose(rows.select, key.name, key.value);
  }
  passOn(rows.select, {rel::row(readBy(rows)), rel::row(alsoRead)});
  rows.select = {.from = {rel::makeRelation(std::move(rows.select))}};
}

// A condition that all the parts share goes to WHERE, where an index can serve it. A row that no part wants goes too.
void hoistConditions(Rows& rows) {
  const auto isAmong = [](const ExprPtr& condition, const Exprs& conditions) {
    base::checkpoint();
    return std::ranges::any_of(conditions, [&](const ExprPtr& other) { return rel::same(condition, other); });
  };
  Exprs shared = rows.parts[0].conditions;
  for (const Part& part : rows.parts) {
    std::erase_if(shared, [&](const ExprPtr& condition) { return !isAmong(condition, part.conditions); });
  }
  Exprs alternatives;
  for (Part& part : rows.parts) {
    std::erase_if(part.conditions, [&](const ExprPtr& condition) { return isAmong(condition, shared); });
    alternatives.push_back(rel::allOf(part.conditions));
  }
  rel::addCondition(rows.select.where, rel::allOf(shared));
  rel::addCondition(rows.select.where, rel::anyOf(alternatives));
}

Rows distinctRows(Context& context, const Source& source, Rows rows, const Exprs& filters) {
  Source::Opened opened = source.open(rows.keys, filters, readBy(rows));
  rows.select = std::move(opened.select);
  hoistConditions(rows);
  if (opened.repeats &&
      std::ranges::any_of(rows.parts, [](const Part& part) { return !ignoresRepeats(*part.measure); })) {
    rows.select.distinct = true;
    nestRows(context, rows, source.identity());
  }
  return rows;
}

// An event that is known only by its month can be compared with nothing finer.
ExprPtr cutLike(const Calendar& calendar, const ExprPtr& time, const ExprPtr& other) {
  const auto grainOf = [&](const ExprPtr& value) {
    const std::optional<Periodic> period = calendar.periodicOf(value);
    return period && period->isStart ? period->grain : Grain::Instant;
  };
  const Grain own = std::max(grainOf(time), time->type.kind == TypeKind::Date ? Grain::Day : Grain::Instant);
  return grainOf(other) > own ? calendar.truncate(calendar.local(time), grainOf(other)) : calendar.local(time);
}

// The query's filters come after each later event has found its row, so that they cannot move it to another.
Rows convertedRows(Context& context, Rows rows, const Exprs& filters) {
  const Measure& measure = *rows.parts[0].measure;
  const Conversion& conversion = *measure.conversion;
  const Exprs first = measure.source->identity();
  const Exprs second = conversion.source->identity();
  const Exprs carried = rows.carried;
  rows.carried.insert(rows.carried.end(), {measure.time, rel::row(conversion.links), rel::row(first)});
  rows.keys.push_back({0, "wanted", rel::allOf(filters)});
  rows = distinctRows(context, *measure.source, std::move(rows), {});
  nestRows(context, rows);

  Keys none;
  const Exprs read = {measure.aggregate, conversion.time, rel::row(conversion.links), rel::row(second)};
  rel::Select events = conversion.source->open(none, conversion.conditions, read).select;
  passOn(events, read);
  rows.select.from.push_back(rel::makeRelation(std::move(events)));
  const bool isZoned =
      measure.time->type.kind == TypeKind::TimestampTz && conversion.time->type.kind == TypeKind::TimestampTz;
  const ExprPtr before = cutLike(context.calendar, measure.time, conversion.time);
  const ExprPtr after = cutLike(context.calendar, conversion.time, measure.time);
  rows.select.where = conversion.links;
  rows.select.where.push_back(isZoned ? rel::compare(measure.time, "<=", conversion.time)
                                      : rel::compare(before, "<=", after));
  if (conversion.within) {
    rows.select.where.push_back(rel::compare(before, ">", earlier(after, *conversion.within)));
  }
  Exprs order = {isZoned ? rel::binary(conversion.time, "-", measure.time, TypeKind::Interval)
                         : rel::binary(after, "-", context.calendar.local(measure.time), TypeKind::Interval)};
  order.insert(order.end(), first.begin(), first.end());
  const ExprPtr rank = context.ids.expose(
      rows.select, "nearness", rel::over(rel::function("pg_catalog.dense_rank", {}, TypeKind::BigInt), second, order));
  rows.carried = carried;
  nestRows(context, rows);
  rows.select.where = {rel::equal(rank, rel::integerLiteral(1)), rows.keys.back().value};
  rows.keys.pop_back();
  return rows;
}

// Outputs the aggregate of each small group, and returns how those make the aggregate of a large one.
ExprPtr split(Context& context, rel::Select& select, const Part& part) {
  const ExprPtr call = callOf(part.aggregate);
  Exprs conditions = part.conditions;
  if (call != part.aggregate) {
    conditions.push_back(part.aggregate->arguments[1]);
  }
  const auto partly = [&](const ExprPtr& aggregate) {
    const ExprPtr value = rel::filtered(aggregate, rel::allOf(conditions));
    const auto found =
        std::ranges::find_if(select.outputs, [&](const rel::Output& known) { return rel::same(known.value, value); });
    return found != select.outputs.end() ? found->expr() : context.ids.expose(select, part.measure->name, value);
  };
  const auto added = [&](const ExprPtr& aggregate) { return callAggregate("sum", {partly(aggregate)}, false); };
  if (isExtreme(call)) {
    return rel::withArguments(*call, {partly(call)});
  }
  if (const Exprs parts = partsOfAverage(call); !parts.empty()) {
    const ExprPtr sum = added(parts[0]);
    return applyOperator("/", sum, added(parts[1]));
  }
  return orZero(*part.measure,
                call->type.kind == TypeKind::BigInt ? rel::cast(added(call), TypeKind::BigInt) : added(call));
}

ExprPtr restricted(const ExprPtr& value, const ExprPtr& condition) {
  return rel::isAggregateCall(value)
             ? rel::filtered(value, condition)
             : rel::rewriteArguments(value, [&](const ExprPtr& argument) { return restricted(argument, condition); });
}

}  // namespace

bool isAdditive(const Measure& measure) { return addsUp(measure.aggregate) && !measure.snapshot; }

bool isSplittable(const Measure& measure) {
  const ExprPtr& aggregate = measure.aggregate;
  return !measure.snapshot && (addsUp(aggregate) || isExtreme(aggregate) || !partsOfAverage(aggregate).empty());
}

bool ignoresRepeats(const Measure& measure) {
  return isExtreme(measure.aggregate) || callOf(measure.aggregate)->traits.distinct;
}

ExprPtr orZero(const Measure& measure, const ExprPtr& value) {
  return isCount(measure.aggregate) ? rel::coalesce({value, rel::integerLiteral(0)}) : value;
}

Rows openRows(Context& context, const Measures& measures, Keys keys, const Exprs& filters, Exprs carried) {
  Rows rows{.keys = std::move(keys), .carried = std::move(carried)};
  for (const Measure* measure : measures) {
    rows.parts.push_back({measure, measure->aggregate, measure->conditions});
  }
  if (const std::optional<Snapshot>& snapshot = measures[0]->snapshot) {
    rows.carried.insert(rows.carried.end(), {snapshot->time, rel::row(snapshot->per)});
  }
  return measures[0]->conversion ? convertedRows(context, std::move(rows), filters)
                                 : distinctRows(context, *measures[0]->source, std::move(rows), filters);
}

void shareRows(Context& context, Rows& rows, const std::string& name) {
  rows.select.sharedAs = name;
  if (!std::ranges::all_of(rows.parts, [](const Part& part) { return isSplittable(*part.measure); })) {
    const auto isDistinct = [](const Part& part) {
      const Exprs& arguments = callOf(part.aggregate)->arguments;
      return part.aggregate->traits.distinct && part.conditions.empty() && arguments[0]->kind == rel::ExprKind::Column;
    };
    rows.select.distinct = rows.carried.empty() && std::ranges::all_of(rows.parts, isDistinct);
    nestRows(context, rows);
    return;
  }
  Exprs& groups = rows.select.groupBy.emplace();
  for (rel::Output& key : rows.keys) {
    groups.push_back(key.value);
    key.value = context.ids.expose(rows.select, key.name, key.value);
  }
  for (Part& part : rows.parts) {
    part.aggregate = split(context, rows.select, part);
    if (!part.conditions.empty()) {
      part.conditions = {context.ids.expose(rows.select, "has_" + part.measure->name,
                                            callAggregate("bool_or", {rel::allOf(part.conditions)}, false))};
    }
  }
  rows.select = {.from = {rel::makeRelation(std::move(rows.select))}};
}

void keepSnapshot(Context& context, Rows& rows, const Snapshot& snapshot, const std::vector<std::size_t>& periods) {
  Exprs partition = snapshot.per;
  std::ranges::transform(periods, std::back_inserter(partition), [&](std::size_t i) { return rows.keys[i].value; });
  const ExprPtr edge = context.ids.expose(
      rows.select, snapshot.isLast ? "last_time" : "first_time",
      rel::over(callAggregate(snapshot.isLast ? "max" : "min", {snapshot.time}, false), std::move(partition), {}));
  nestRows(context, rows);
  rows.select.where = {rel::equal(snapshot.time, edge)};
}

Grouped groupRows(Rows rows) {
  for (Part& part : rows.parts) {
    if (rows.keys.empty() && part.aggregate->kind == rel::ExprKind::Filtered) {
      rel::addCondition(part.conditions, part.aggregate->arguments[1]);
      part.aggregate = ExprPtr(part.aggregate->arguments[0]);
    }
  }
  hoistConditions(rows);
  Grouped grouped{std::move(rows.select)};
  std::ranges::transform(rows.keys, std::back_inserter(grouped.keys), &rel::Output::value);
  grouped.select.groupBy = grouped.keys;
  for (const Part& part : rows.parts) {
    grouped.values[part.measure->id] = restricted(part.aggregate, rel::allOf(part.conditions));
  }
  return grouped;
}

void nest(Context& context, Grouped& grouped, const std::vector<std::string>& keyNames, const Measures& measures,
          const std::string& sharedAs) {
  for (std::size_t i = 0; i < grouped.keys.size(); ++i) {
    grouped.keys[i] = context.ids.expose(grouped.select, i < keyNames.size() ? keyNames[i] : "day", grouped.keys[i]);
  }
  for (const Measure* measure : measures) {
    if (const auto found = grouped.values.find(measure->id); found != grouped.values.end()) {
      found->second = context.ids.expose(grouped.select, measure->name, found->second);
    }
  }
  grouped.select.sharedAs = sharedAs;
  grouped.select = {.from = {rel::makeRelation(std::move(grouped.select))}};
}

}  // namespace coa::metric
