#include "rewrite/modifiers.h"

#include <algorithm>

#include "relational/traversal.h"
#include "rewrite/dataset.h"
#include "rewrite/expressions.h"
#include "rewrite/ordering.h"
#include "rewrite/patterns.h"

namespace coa::rewrite {
namespace {

void project(Branch& branch, const std::vector<sparql::Variable>& variables) {
  std::erase_if(branch.terms, [&](const auto& entry) {
    return std::ranges::find(variables, entry.first, &sparql::Variable::id) == variables.end();
  });
}

std::vector<sql::SortKey> orderOf(const sparql::Select& select, const Terms& terms, Context& context) {
  std::vector<sql::SortKey> order;
  for (const sparql::OrderKey& key : select.order) {
    std::ranges::move(sortKeys(evaluate(key.expression, terms, {}, context), key.descending, context),
                      std::back_inserter(order));
  }
  return order;
}

// The order goes by something that is not projected, so each solution takes the place of its first copy.
Branch distinctByFirstPlace(Branch branch, Context& context) {
  Branch numbered = close(std::move(branch), context);
  const ExprPtr place = context.ids.expose(numbered.block, "place", sql::rowNumber());
  Branch grouped = close(std::move(numbered), context);
  grouped.block.groupBy = valuesOf(grouped.terms);
  if (grouped.block.groupBy->empty()) {
    grouped.block.having = {sql::compare(sql::aggregate("count", {}, TypeKind::BigInt), ">", sql::integerLiteral(0))};
  }
  const ExprPtr first = context.ids.expose(grouped.block, "place", sql::aggregate("min", {place}, TypeKind::BigInt));
  Branch result = close(std::move(grouped), context);
  result.block.order = {{first}};
  return result;
}

Branch distinctInOrder(Branch branch, const sparql::Select& select, Context& context) {
  // Each value is a column after this, so the columns that the order names tell which variables it needs.
  branch = close(std::move(branch), context);
  branch.block.order = orderOf(select, branch.terms, context);
  project(branch, select.projection);
  sql::ColumnSet projected;
  std::ranges::for_each(valuesOf(branch.terms), [&](const ExprPtr& value) { projected.insert(value->id); });
  const bool needsOthers = std::ranges::any_of(branch.block.order, [&](const sql::SortKey& key) {
    return std::ranges::any_of(sql::columnsOf(key.value), [&](sql::ColumnId id) { return !projected.contains(id); });
  });
  if (needsOthers) {
    return distinctByFirstPlace(std::move(branch), context);
  }
  branch.block.order.clear();
  branch.block.distinct = true;
  branch = close(std::move(branch), context);
  branch.block.order = orderOf(select, branch.terms, context);
  return branch;
}

}  // namespace

Branch translateSelect(const sparql::Select& select, const Scope& scope, Context& context) {
  Solutions solutions = translate(*select.input, scope, context);
  for (Branch& each : solutions) {
    if (select.order.empty()) {
      project(each, select.projection);
    }
  }
  Branch branch = unite(std::move(solutions), context);
  if (select.distinct) {
    branch = distinctInOrder(std::move(branch), select, context);
  } else {
    branch.block.order = orderOf(select, branch.terms, context);
    project(branch, select.projection);
  }
  branch.block.limit = select.limit;
  branch.block.offset = select.offset > 0 ? std::optional(select.offset) : std::nullopt;
  return branch;
}

Solutions translateSubquery(sparql::Select select, const Scope& around, Context& context) {
  Scope scope{{}, nullptr, around.graph, around.anyGraph};
  if (select.limit || select.offset > 0) {
    refuseAcrossGraphs(scope, "LIMIT or OFFSET");
  } else {
    std::ranges::copy_if(around.wanted, std::inserter(scope.wanted, scope.wanted.end()), [&](const auto& entry) {
      return std::ranges::find(select.projection, entry.first, &sparql::Variable::id) != select.projection.end();
    });
  }
  if (const auto* graph = scope.graph ? std::get_if<sparql::Variable>(&*scope.graph) : nullptr) {
    select.projection.push_back(*graph);
  }
  if (select.distinct || !select.order.empty() || select.limit || select.offset > 0) {
    return {close(translateSelect(select, scope, context), context)};
  }
  Solutions solutions = translate(*select.input, scope, context);
  std::ranges::for_each(solutions, [&](Branch& branch) { project(branch, select.projection); });
  return solutions;
}

}  // namespace coa::rewrite
