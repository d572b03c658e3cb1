#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

ExprPtr withoutNeedlessDistinct(const ExprPtr& expr, const Select& select, const Exprs& groupKeys) {
  if (expr->kind != ExprKind::Aggregate) {
    return rewriteArguments(expr,
                            [&](const ExprPtr& part) { return withoutNeedlessDistinct(part, select, groupKeys); });
  }
  if (!expr->traits.distinct) {
    return expr;
  }
  const ExprPtr& argument = expr->arguments[0];
  Exprs values = argument->kind == ExprKind::Row ? argument->arguments : Exprs{argument};
  values.insert(values.end(), groupKeys.begin(), groupKeys.end());
  return inputsThatMayRepeat(select, values).empty() ? aggregate(expr->text, expr->arguments, expr->type) : expr;
}

}  // namespace

void removeDistinct(Select& select) {
  if (select.groupBy) {
    for (Output& output : select.outputs) {
      output.value = withoutNeedlessDistinct(output.value, select, *select.groupBy);
    }
  }
  if (select.distinct) {
    select.distinct = !rowsDifferIn(select, outputValues(select));
  }
}

}  // namespace coa::relational
