#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "relational/keys.h"
#include "relational/rewrites/rewrites.h"

namespace coa::relational {
namespace {

// What the block above wants of a relation.
struct Demand {
  const ColumnSet& columns;
  bool duplicates;  // Whether it matters how often a row comes.
};

RelationPtr pruneRelation(const RelationPtr& relation, Demand demand);

// Last to first, since a join's conditions may be the only use of the one before.
void dropUnusedLeftJoins(Select& select, std::vector<LeftJoin> joins, ColumnSet& used, bool duplicates) {
  std::ranges::reverse(joins);
  for (LeftJoin& join : joins) {
    const bool isUsed = std::ranges::any_of(used, [&](ColumnId id) { return provides(*join.input, id); });
    if (isUsed || (duplicates && !matchesAtMostOnce(join))) {
      std::ranges::for_each(join.on, [&](const ExprPtr& condition) { collectColumns(condition, used); });
      select.leftJoins.push_back(std::move(join));
    }
  }
  std::ranges::reverse(select.leftJoins);
}

RelationPtr pruneSelect(Select select, Demand demand) {
  const bool sliced = select.limit || select.offset;
  select.distinct = select.distinct && (demand.duplicates || sliced);
  if (!select.distinct) {
    std::erase_if(select.outputs, [&](const Output& output) { return !demand.columns.contains(output.id); });
  }
  const ColumnSet none;
  bool isVolatile = false;
  rewriteExprs(select, [&](const ExprPtr& expr) {
    isVolatile |= expr->traits.isVolatile;
    return rewriteSubqueries(expr, [&](const RelationPtr& query) { return pruneRelation(query, {none, false}); });
  });

  const bool duplicates = select.groupBy || isVolatile || (!select.distinct && (demand.duplicates || sliced));
  std::vector<LeftJoin> leftJoins = std::exchange(select.leftJoins, {});
  ColumnSet used = columnsOf(select);
  dropUnusedLeftJoins(select, std::move(leftJoins), used, duplicates);
  rewriteInputs(select, [&](const RelationPtr& input) { return pruneRelation(input, {used, duplicates}); });
  return makeRelation(std::move(select));
}

RelationPtr keepOutputs(const RelationPtr& select, bool duplicates) {
  ColumnSet all;
  for (const Output& output : select->as<Select>()->outputs) {
    all.insert(output.id);
  }
  return pruneRelation(select, {all, duplicates});
}

RelationPtr pruneRecursion(UnionAll recursion) {
  for (RelationPtr& input : recursion.inputs) {
    input = keepOutputs(input, false);
  }
  return makeRelation(std::move(recursion));
}

RelationPtr pruneUnion(const UnionAll& unionAll, Demand demand) {
  if (unionAll.recursive) {
    return pruneRecursion(unionAll);
  }
  UnionAll pruned;
  std::ranges::copy_if(unionAll.fields, std::back_inserter(pruned.fields),
                       [&](const Field& field) { return demand.columns.contains(field.id); });
  for (const RelationPtr& input : unionAll.inputs) {
    const Select& select = *input->as<Select>();
    ColumnSet wanted;
    Select narrowed;
    for (std::size_t i = 0; i < unionAll.fields.size(); ++i) {
      if (const Output& output = select.outputs[i]; demand.columns.contains(unionAll.fields[i].id)) {
        wanted.insert(output.id);
        narrowed.outputs.push_back({output.id, output.name, output.expr()});
      }
    }
    RelationPtr branch = pruneSelect(select, {wanted, demand.duplicates});
    // A DISTINCT keeps all its columns.
    if (branch->as<Select>()->outputs.size() != pruned.fields.size()) {
      narrowed.from = {std::move(branch)};
      branch = makeRelation(std::move(narrowed));
    }
    pruned.inputs.push_back(std::move(branch));
  }
  pruned.uniqueRows = unionAll.uniqueRows && demand.duplicates && pruned.fields.size() == unionAll.fields.size();
  return makeRelation(std::move(pruned));
}

RelationPtr pruneRelation(const RelationPtr& relation, Demand demand) {
  base::checkpoint();
  if (const auto* select = relation->as<Select>()) {
    return pruneSelect(*select, demand);
  }
  const auto* unionAll = relation->as<UnionAll>();
  return unionAll != nullptr ? pruneUnion(*unionAll, demand) : relation;
}

}  // namespace

RelationPtr pruneColumns(const RelationPtr& root) { return keepOutputs(root, true); }

}  // namespace coa::relational
