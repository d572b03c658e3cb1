#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

// Whether the server will accept the expression in a block with these group keys.
bool isGroupedOver(const ExprPtr& expr, const Exprs& keys) {
  base::checkpoint();
  if (isAggregateCall(expr) || std::ranges::any_of(keys, [&](const ExprPtr& key) { return same(key, expr); })) {
    return true;
  }
  return expr->kind != ExprKind::Column && expr->kind != ExprKind::Exists &&
         std::ranges::all_of(expr->arguments, [&](const ExprPtr& argument) { return isGroupedOver(argument, keys); });
}

// Whether the outer block only renames, sorts and cuts the rows of a DISTINCT.
bool keepsDistinctRows(const Select& outer, const Select& inner) {
  ColumnSet passed;
  for (const Output& output : outer.outputs) {
    if (output.value->kind != ExprKind::Column) {
      return false;
    }
    passed.insert(output.value->id);
  }
  return outer.where.empty() &&
         std::ranges::all_of(inner.outputs, [&](const Output& output) { return passed.contains(output.id); }) &&
         std::ranges::all_of(outer.order, [](const SortKey& key) { return key.value->kind == ExprKind::Column; });
}

}  // namespace

void foldIntoInput(Select& select) {
  const Select* inner = select.from.size() == 1 ? select.from[0]->as<Select>() : nullptr;
  if (inner == nullptr || !select.leftJoins.empty() || select.groupBy || !inner->order.empty() || inner->limit ||
      inner->offset || (inner->distinct ? !keepsDistinctRows(select, *inner) : !inner->groupBy)) {
    return;
  }
  if (std::ranges::any_of(inner->outputs, [](const Output& output) { return output.value->traits.isVolatile; })) {
    return;
  }
  Select folded = select;
  substitute(folded, definitionsOf(*inner));
  bool valid = true;
  forEachExpr(folded,
              [&](const ExprPtr& expr) { valid = valid && (!inner->groupBy || isGroupedOver(expr, *inner->groupBy)); });
  if (!valid) {
    return;
  }
  folded.having = std::exchange(folded.where, inner->where);
  folded.having.insert(folded.having.end(), inner->having.begin(), inner->having.end());
  folded.from = inner->from;
  folded.leftJoins = inner->leftJoins;
  folded.groupBy = inner->groupBy;
  folded.distinct = folded.distinct || inner->distinct;
  select = std::move(folded);
}

}  // namespace coa::relational
