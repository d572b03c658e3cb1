#include "relational/optimizer.h"

#include <algorithm>

#include "base/cancellation.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

using BlockRewrite = std::function<void(Select&)>;

RelationPtr bottomUp(const RelationPtr& relation, const BlockRewrite& rewrite) {
  base::checkpoint();
  const RelationRewriter descend = [&rewrite](const RelationPtr& input) { return bottomUp(input, rewrite); };
  if (const auto* original = relation->as<Select>()) {
    Select select = *original;
    rewriteInputs(select, descend);
    rewriteExprs(select, [&](const ExprPtr& expr) { return rewriteSubqueries(expr, descend); });
    rewrite(select);
    return makeRelation(std::move(select));
  }
  if (const auto* original = relation->as<UnionAll>()) {
    UnionAll unionAll = *original;
    std::ranges::transform(unionAll.inputs, unionAll.inputs.begin(), descend);
    return makeRelation(std::move(unionAll));
  }
  return relation;
}

void simplifyBlock(Select& select) {
  mergeBlocks(select);
  removeSelfJoins(select);
  flattenLeftJoins(select);
  flattenExists(select);
  removeNullTests(select);
  removeForeignKeyJoins(select);
  removeGrouping(select);
  removeDistinct(select);
  removeNullTests(select);
}

}  // namespace

void raiseRefusals(const RelationPtr& select) {
  forEachRelation(select, [](const RelationPtr& relation) {
    if (const auto* scan = relation->as<Scan>(); scan != nullptr && scan->refusal) {
      throw base::Error(*scan->refusal);
    }
  });
}

RelationPtr optimize(const RelationPtr& select, ColumnIds& ids) {
  // A DISTINCT that goes frees columns, and a column that goes frees a join; so twice.
  RelationPtr tree = pruneColumns(bottomUp(select, simplifyBlock));
  tree = pruneColumns(bottomUp(tree, simplifyBlock));
  return bottomUp(tree, [&ids](Select& block) {
    groupEarly(block, ids);
    foldIntoInput(block);
  });
}

}  // namespace coa::relational
