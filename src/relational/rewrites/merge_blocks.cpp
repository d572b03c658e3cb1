#include <algorithm>

#include "relational/rewrites/rewrites.h"

namespace coa::relational {

bool isPlainBlock(const Select& select) {
  bool isVolatile = false;
  forEachExpr(select, [&](const ExprPtr& expr) { isVolatile |= expr->traits.isVolatile; });
  return !select.groupBy && !select.distinct && select.order.empty() && !select.limit && !select.offset && !isVolatile;
}

void mergeBlocks(Select& select) {
  std::vector<RelationPtr> from;
  std::vector<LeftJoin> leftJoins;
  Exprs where;
  Substitution substitution;
  for (const RelationPtr& input : select.from) {
    const auto* block = input->as<Select>();
    if (block == nullptr || !isPlainBlock(*block)) {
      from.push_back(input);
      continue;
    }
    from.insert(from.end(), block->from.begin(), block->from.end());
    leftJoins.insert(leftJoins.end(), block->leftJoins.begin(), block->leftJoins.end());
    std::ranges::for_each(block->where, [&](const ExprPtr& condition) { addCondition(where, condition); });
    substitution.merge(definitionsOf(*block));
  }
  substitute(select, substitution);
  select.from = std::move(from);
  select.leftJoins.insert(select.leftJoins.begin(), leftJoins.begin(), leftJoins.end());
  if (!where.empty()) {
    std::ranges::for_each(select.where, [&](const ExprPtr& condition) { addCondition(where, condition); });
    select.where = std::move(where);
  }
}

}  // namespace coa::relational
