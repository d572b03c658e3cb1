// A ratio as its numerator and denominator, which unlike the ratio itself can be added up over groups.

#include <algorithm>

#include "base/cancellation.h"
#include "metric/aggregates.h"
#include "metric/allowlist.h"
#include "metric/binder.h"
#include "relational/traversal.h"

namespace coa::metric {
namespace {

bool readsNoMeasure(const relational::ExprPtr& formula) { return relational::columnsOf(formula).empty(); }

// Whether it only casts or rounds its first argument, or stands in for a null.
bool keepsValue(const relational::Expr& formula) {
  using enum relational::ExprKind;
  const bool isCall = formula.kind == Function && (formula.text.ends_with("round") || formula.text == "NULLIF");
  const bool isModifiedCast = formula.kind == Fragment && formula.text.starts_with(std::string("\0::", 3));
  return (isCall || formula.kind == Coalesce || formula.kind == Cast || isModifiedCast) &&
         std::all_of(formula.arguments.begin() + 1, formula.arguments.end(), readsNoMeasure);
}

relational::ExprPtr withoutNullIf(relational::ExprPtr divisor) {
  while (divisor->kind == relational::ExprKind::Function && divisor->text == "NULLIF") {
    divisor = divisor->arguments[0];
  }
  return divisor;
}

}  // namespace

relational::Exprs Binder::sumAndCountOf(Measure average) {
  relational::Exprs parts = partsOfAverage(average.aggregate);
  for (relational::ExprPtr& part : parts) {
    average.aggregate = part;
    average.nature = isCount(part) ? Nature::Count : Nature::Sum;
    part = remember(average);
  }
  return parts;
}

relational::Exprs Binder::partsOfRatio(const relational::ExprPtr& formula) {
  base::checkpoint();
  const relational::Exprs& operands = formula->arguments;
  if (formula->kind == relational::ExprKind::Column) {
    return sumAndCountOf(*std::ranges::find(measures_, formula->id, &Measure::id));
  }
  if (keepsValue(*formula)) {
    return partsOfRatio(operands[0]);
  }
  const std::string& operation = formula->text;
  if (formula->kind != relational::ExprKind::Operator || operands.size() != 2 || operation.size() != 1 ||
      operation.find_first_of("+-*/") != 0) {
    return {};
  }
  const bool endsInConstant = readsNoMeasure(operands[1]);
  if (operation == "/" && !endsInConstant) {
    return {operands[0], withoutNullIf(operands[1])};
  }
  if (!endsInConstant && !readsNoMeasure(operands[0])) {
    return {};
  }
  // With a constant, as in 100 * (1 - cost / revenue).
  relational::Exprs parts = partsOfRatio(operands[endsInConstant ? 0 : 1]);
  if (!parts.empty()) {
    relational::ExprPtr constant = operands[endsInConstant ? 1 : 0];
    constant = operation == "+" || operation == "-" ? applyOperator("*", constant, parts[1]) : constant;
    parts[0] =
        endsInConstant ? applyOperator(operation, parts[0], constant) : applyOperator(operation, constant, parts[0]);
  }
  return parts;
}

}  // namespace coa::metric
