#include <algorithm>
#include <utility>

#include "relational/nullability.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

bool isColumnNullTest(const ExprPtr& expr) {
  return expr->kind == ExprKind::IsNotNull && expr->arguments[0]->kind == ExprKind::Column;
}

ExprPtr withoutNullTests(const ExprPtr& original, const ColumnSet& nonNull) {
  ExprPtr expr = rewriteArguments(original, [&](const ExprPtr& part) { return withoutNullTests(part, nonNull); });
  const auto neverNull = [&](const ExprPtr& argument) { return isNeverNull(argument, nonNull); };
  const Exprs& arguments = expr->arguments;
  if (expr->kind == ExprKind::IsNotNull && neverNull(arguments[0])) {
    return boolean(true);
  }
  if (expr->kind == ExprKind::Coalesce) {
    const auto last = std::ranges::find_if(arguments, neverNull);
    return last < arguments.end() - 1 ? coalesce(Exprs(arguments.begin(), last + 1)) : expr;
  }
  if (expr->kind == ExprKind::Aggregate && expr->text == "count" && !expr->traits.distinct && !arguments.empty() &&
      neverNull(arguments[0])) {
    return aggregate("count", {}, expr->type);
  }
  return expr;
}

// In two steps, so that two conditions never each go because of the other.
void simplifyConditions(Exprs& conditions, ColumnSet nonNull) {
  Exprs tests;
  std::ranges::copy_if(conditions, std::back_inserter(tests), isColumnNullTest);
  ColumnSet tested = nonNull;
  addNonNullWhenTrue(tests, tested);
  rewriteConditions(conditions, [&](const ExprPtr& condition) {
    return isColumnNullTest(condition) ? condition : withoutNullTests(condition, tested);
  });

  Exprs others;
  std::ranges::remove_copy_if(conditions, std::back_inserter(others), isColumnNullTest);
  addNonNullWhenTrue(others, nonNull);
  std::erase_if(conditions, [&](const ExprPtr& condition) {
    return isColumnNullTest(condition) && nonNull.contains(condition->arguments[0]->id);
  });
}

}  // namespace

void removeNullTests(Select& select) {
  ColumnSet nonNull = nonNullInputs(select);
  simplifyConditions(select.where, nonNull);
  addNonNullWhenTrue(select.where, nonNull);
  for (LeftJoin& join : select.leftJoins) {
    ColumnSet whenMatched = nonNull;
    addNonNullOutputs(*join.input, whenMatched);
    simplifyConditions(join.on, std::move(whenMatched));
  }

  Exprs where = std::exchange(select.where, {});
  std::vector<LeftJoin> leftJoins = std::exchange(select.leftJoins, {});
  rewriteExprs(select, [&](const ExprPtr& expr) { return withoutNullTests(expr, nonNull); });
  select.where = std::move(where);
  select.leftJoins = std::move(leftJoins);

  // An index gives only the default order.
  for (SortKey& key : select.order) {
    if (isNeverNull(key.value, nonNull)) {
      key.nulls = NullOrder::Default;
    }
  }
}

}  // namespace coa::relational
