#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

// AVG is left out, since it pads a number with zeros.
bool hasOnlyPlainAggregates(const ExprPtr& expr) {
  base::checkpoint();
  if (expr->kind == ExprKind::Aggregate) {
    return expr->text == "count" ? expr->arguments.empty() || expr->arguments[0]->kind != ExprKind::Row
                                 : expr->text == "min" || expr->text == "max" || expr->text == "sum";
  }
  return expr->kind != ExprKind::Filtered && expr->kind != ExprKind::WithinGroup && expr->kind != ExprKind::Window &&
         !expr->query && std::ranges::all_of(expr->arguments, hasOnlyPlainAggregates);
}

ExprPtr overOneRow(const ExprPtr& expr) {
  if (expr->kind != ExprKind::Aggregate) {
    return rewriteArguments(expr, overOneRow);
  }
  if (expr->text != "count") {
    return cast(expr->arguments[0], expr->type);
  }
  const ExprPtr counted = expr->arguments.empty() ? boolean(true) : isNotNull(expr->arguments[0]);
  return cast(caseOf({counted, integerLiteral(1), integerLiteral(0)}), expr->type);
}

}  // namespace

void removeGrouping(Select& select) {
  if (!select.groupBy || select.groupBy->empty() || !inputsThatMayRepeat(select, *select.groupBy).empty()) {
    return;
  }
  bool possible = true;
  forEachExpr(select, [&](const ExprPtr& expr) {
    possible = possible && !expr->traits.isVolatile && hasOnlyPlainAggregates(expr);
  });
  if (!possible) {
    return;
  }
  select.groupBy.reset();
  rewriteExprs(select, overOneRow);
  for (const ExprPtr& condition : std::exchange(select.having, {})) {
    addCondition(select.where, condition);
  }
}

}  // namespace coa::relational
