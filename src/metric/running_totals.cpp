#include "metric/running_totals.h"

#include <algorithm>

#include "metric/allowlist.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;

ExprPtr running(const ExprPtr& value, const Exprs& partition, const ExprPtr& tick) {
  return value->kind == rel::ExprKind::Aggregate ? rel::over(value, partition, {tick})
                                                 : rel::rewriteArguments(value, [&](const ExprPtr& argument) {
                                                     return running(argument, partition, tick);
                                                   });
}

}  // namespace

// An empty row marks the end of each period in each group, and takes the total of the rows before it.
Grouped runningTotals(Context& context, const Rows& rows, const ExprPtr& tick, Periods periods) {
  rel::ColumnIds& ids = context.ids;
  rel::Select ticks = rows.select;
  rel::Select& ends = periods.select;
  rel::Select groups{.from = rows.select.from, .distinct = true};
  rel::UnionAll all;
  const auto addField = [&](rel::ColumnId id, const std::string& name, const ExprPtr& ofTick, const ExprPtr& ofEnd) {
    ticks.outputs.push_back({0, name, ofTick});
    ends.outputs.push_back({0, name, ofEnd});
    return all.fields.emplace_back(rel::Field{id, name, ofTick->type}).expr();
  };
  Exprs partition;
  for (const rel::Output& column : rows.select.from[0]->as<rel::Select>()->outputs) {
    ExprPtr ofEnd = column.id == tick->id ? justBefore(periods.until) : rel::null(column.value->type);
    if (std::ranges::any_of(rows.keys, [&](const rel::Output& key) { return key.value->id == column.id; })) {
      ofEnd = ids.expose(groups, column.name, partition.emplace_back(column.expr()));
    }
    addField(column.id, column.name, column.expr(), ofEnd);
  }
  Keys keys = rows.keys;
  for (const rel::Output& key : periods.keys) {
    keys.push_back({0, key.name, addField(ids.next(), key.name, rel::null(key.value->type), key.value)});
  }
  const ExprPtr isEnd = addField(ids.next(), "is_end", rel::boolean(false), rel::boolean(true));
  if (!partition.empty()) {
    ends.from.push_back(rel::makeRelation(std::move(groups)));
  }
  all.inputs = {rel::makeRelation(std::move(ticks)), rel::makeRelation(std::move(ends))};

  rel::Select totals{.from = {rel::makeRelation(std::move(all))}};
  Grouped grouped;
  for (const rel::Output& key : keys) {
    grouped.keys.push_back(ids.expose(totals, key.name, key.value));
  }
  Exprs wanted;
  for (const Part& part : rows.parts) {
    grouped.values[part.measure->id] = ids.expose(totals, part.measure->name, running(part.aggregate, partition, tick));
    wanted.push_back(part.conditions.empty() ? rel::negate(isEnd) : part.conditions[0]);
  }
  grouped.select.where = {
      ids.expose(totals, "is_end", isEnd),
      ids.expose(totals, "has_rows", running(callAggregate("bool_or", {rel::anyOf(wanted)}, false), partition, tick))};
  grouped.select.from = {rel::makeRelation(std::move(totals))};
  return grouped;
}

}  // namespace coa::metric
