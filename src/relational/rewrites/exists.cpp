#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

ExprPtr flattenExistsIn(const ExprPtr& expr, const Select& outer) {
  if (!expr->query) {
    return rewriteArguments(expr, [&](const ExprPtr& argument) { return flattenExistsIn(argument, outer); });
  }
  Select block = *expr->query->as<Select>();
  if (!isPlainBlock(block) || !block.leftJoins.empty()) {
    return expr;
  }
  const bool borrowed = borrowOuterRows(block, outer);
  if (block.from.empty()) {
    return coalesce({allOf(block.where), boolean(false)});
  }
  return borrowed ? exists(makeRelation(std::move(block))) : expr;
}

}  // namespace

void flattenExists(Select& select) {
  // The block's own conditions are left out: the one being rewritten is among them.
  const Select outer{.from = select.from, .leftJoins = select.leftJoins};
  rewriteConditions(select.where, [&](const ExprPtr& condition) { return flattenExistsIn(condition, outer); });
}

}  // namespace coa::relational
