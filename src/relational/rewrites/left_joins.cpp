#include <algorithm>
#include <map>
#include <utility>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "relational/nullability.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

struct Flattened {
  std::vector<LeftJoin> joins;
  Substitution outputs;
};

bool mentionsInputs(const ExprPtr& expr, const Select& select) {
  bool found = false;
  forEachInput(select, [&](const RelationPtr& input) { found = found || mentions(expr, *input); });
  return found;
}

// The block has no rows of its own left, so it is only a condition on the outer row.
std::optional<Flattened> asCondition(const Select& block, const Select& outer) {
  if (std::ranges::any_of(block.where, [&](const ExprPtr& condition) { return mentionsInputs(condition, block); })) {
    return std::nullopt;
  }
  Flattened result{block.leftJoins, {}};
  for (LeftJoin& join : result.joins) {
    std::ranges::for_each(block.where, [&](const ExprPtr& condition) { addCondition(join.on, condition); });
  }
  const ColumnSet nonNull = nonNullAfterWhere(outer);
  Exprs conditions = block.where;
  std::erase_if(conditions, [&](const ExprPtr& condition) {
    return condition->kind == ExprKind::IsNotNull && isNeverNull(condition->arguments[0], nonNull);
  });
  const ExprPtr matched = allOf(conditions);
  for (const Output& output : block.outputs) {
    const bool nullUnlessMatched = output.value->kind == ExprKind::Column && mentionsInputs(output.value, block);
    result.outputs[output.id] = nullUnlessMatched ? output.value : when(matched, output.value);
  }
  return result;
}

std::string nameOfColumn(const Select& block, ColumnId id) {
  std::string name = "value";
  forEachInput(block, [&](const RelationPtr& input) {
    if (const auto* scan = input->as<Scan>(); scan != nullptr && scan->provides(id) && id != scan->rowNumberId()) {
      name = scan->table->columns[id - scan->firstColumn].name;
    }
  });
  return name;
}

void addOwnColumns(const ExprPtr& expr, const Select& block, std::map<ColumnId, ExprPtr>& columns) {
  base::checkpoint();
  if (expr->kind == ExprKind::Column && mentionsInputs(expr, block)) {
    columns.emplace(expr->id, expr);
  }
  std::ranges::for_each(expr->arguments, [&](const ExprPtr& argument) { addOwnColumns(argument, block, columns); });
}

// The block's own tables as one input, with the conditions that reach outside it as the join's.
std::optional<LeftJoin> joinOfOwnTables(const Select& block, const Select& outer,
                                        const std::map<ColumnId, ExprPtr>& columns) {
  if (block.from.size() == 1 && block.leftJoins.empty()) {
    return LeftJoin{block.from[0], block.where};
  }
  const auto reachesOutside = [&](const ExprPtr& expr) { return mentionsInputs(expr, outer); };
  Select own{.from = block.from, .leftJoins = block.leftJoins};
  Exprs on;
  for (const ExprPtr& condition : block.where) {
    (reachesOutside(condition) ? on : own.where).push_back(condition);
  }
  bool movable = std::ranges::none_of(
      own.leftJoins, [&](const LeftJoin& join) { return std::ranges::any_of(join.on, reachesOutside); });
  forEachExpr(block, [&](const ExprPtr& expr) { movable = movable && !hasSubquery(expr); });
  for (const auto& [id, expr] : columns) {
    own.outputs.push_back({id, nameOfColumn(block, id), expr});
  }
  return movable ? std::optional(LeftJoin{makeRelation(std::move(own)), std::move(on)}) : std::nullopt;
}

// The block's own column that always has this outer column's value, if there is one.
ExprPtr ownTwinOf(const ExprPtr& value, const Select& block) {
  for (const ExprPtr& condition : block.where) {
    for (int side = 0; side < 2 && equatedBy(condition); ++side) {
      const ExprPtr& other = condition->arguments[1 - side];
      if (same(condition->arguments[side], value) && other->kind == ExprKind::Column && other->type == value->type &&
          !other->type.detail && mentionsInputs(other, block)) {
        return other;
      }
    }
  }
  return value;
}

// An output that would not turn null by itself in an unmatched row is guarded by a column that does.
std::optional<Flattened> asJoin(const Select& block, const Select& outer) {
  std::map<ColumnId, ExprPtr> columns;
  std::ranges::for_each(block.where, [&](const ExprPtr& condition) { addOwnColumns(condition, block, columns); });
  std::ranges::for_each(block.outputs, [&](const Output& output) { addOwnColumns(output.value, block, columns); });
  const ColumnSet nonNull = nonNullAfterWhere(block);
  const auto marker = std::ranges::find_if(columns, [&](const auto& entry) { return nonNull.contains(entry.first); });
  Flattened result;
  for (const Output& output : block.outputs) {
    ExprPtr value = mentionsInputs(output.value, block) ? output.value : ownTwinOf(output.value, block);
    if (std::ranges::none_of(columns, [&](const auto& entry) { return isNullWith(value, entry.second); })) {
      if (marker == columns.end()) {
        return std::nullopt;
      }
      value = when(isNotNull(marker->second), value);
    }
    result.outputs[output.id] = std::move(value);
  }
  std::optional<LeftJoin> join = joinOfOwnTables(block, outer, columns);
  if (!join) {
    return std::nullopt;
  }
  result.joins.push_back(std::move(*join));
  return result;
}

std::optional<Flattened> flatten(const LeftJoin& join, const Select& outer) {
  const auto* input = join.input->as<Select>();
  if (input == nullptr || !isPlainBlock(*input) ||
      std::ranges::any_of(join.on, [](const ExprPtr& condition) { return condition->traits.isVolatile; })) {
    return std::nullopt;
  }
  Select block = *input;
  const Substitution definitions = definitionsOf(block);
  for (const ExprPtr& condition : join.on) {
    addCondition(block.where, substitute(condition, definitions));
  }
  const bool borrowed = borrowOuterRows(block, outer);
  if (block.from.empty()) {
    return asCondition(block, outer);
  }
  return borrowed || (block.from.size() == 1 && block.leftJoins.empty()) ? asJoin(block, outer) : std::nullopt;
}

}  // namespace

void flattenLeftJoins(Select& select) {
  if (select.leftJoins.empty()) {
    return;
  }
  // What each join can see. A condition on a left-joined column is applied too late to count.
  Select outer{.from = select.from};
  std::ranges::copy_if(select.where, std::back_inserter(outer.where), [&](const ExprPtr& condition) {
    return std::ranges::none_of(select.leftJoins,
                                [&](const LeftJoin& join) { return mentions(condition, *join.input); });
  });
  Substitution substitution;
  for (LeftJoin& join : std::exchange(select.leftJoins, {})) {
    rewriteConditions(join.on, [&](const ExprPtr& condition) { return substitute(condition, substitution); });
    if (std::optional<Flattened> flattened = flatten(join, outer)) {
      outer.leftJoins.insert(outer.leftJoins.end(), flattened->joins.begin(), flattened->joins.end());
      substitution.merge(flattened->outputs);
    } else {
      outer.leftJoins.push_back(std::move(join));
    }
  }
  substitute(select, substitution);
  select.leftJoins = std::move(outer.leftJoins);
}

}  // namespace coa::relational
