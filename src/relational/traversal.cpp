#include "relational/traversal.h"

#include <algorithm>

#include "base/cancellation.h"

namespace coa::relational {
namespace {

void forEachSubquery(const ExprPtr& expr, const RelationVisitor& visit) {
  base::checkpoint();
  if (expr->query) {
    visit(expr->query);
  }
  for (const ExprPtr& argument : expr->arguments) {
    forEachSubquery(argument, visit);
  }
}

// Only a subquery can name outer columns, and it may do so at any depth.
RelationPtr substituteWithin(const RelationPtr& relation, const Substitution& substitution) {
  base::checkpoint();
  const auto inInput = [&](const RelationPtr& input) { return substituteWithin(input, substitution); };
  if (const auto* select = relation->as<Select>()) {
    Select copy = *select;
    rewriteInputs(copy, inInput);
    substitute(copy, substitution);
    return makeRelation(std::move(copy));
  }
  if (const auto* unionAll = relation->as<UnionAll>()) {
    UnionAll copy = *unionAll;
    std::ranges::transform(copy.inputs, copy.inputs.begin(), inInput);
    return makeRelation(std::move(copy));
  }
  return relation;
}

}  // namespace

void forEachInput(const Select& select, const RelationVisitor& visit) {
  std::ranges::for_each(select.from, std::cref(visit));
  for (const LeftJoin& join : select.leftJoins) {
    visit(join.input);
  }
}

void forEachInput(const Relation& relation, const RelationVisitor& visit) {
  if (const auto* select = relation.as<Select>()) {
    forEachInput(*select, visit);
  } else if (const auto* unionAll = relation.as<UnionAll>()) {
    std::ranges::for_each(unionAll->inputs, std::cref(visit));
  }
}

void forEachExpr(const Select& select, const ExprVisitor& visit) {
  for (const LeftJoin& join : select.leftJoins) {
    std::ranges::for_each(join.on, std::cref(visit));
  }
  std::ranges::for_each(select.where, std::cref(visit));
  if (select.groupBy) {
    std::ranges::for_each(*select.groupBy, std::cref(visit));
  }
  std::ranges::for_each(select.having, std::cref(visit));
  std::ranges::for_each(select.outputs, std::cref(visit), &Output::value);
  std::ranges::for_each(select.order, std::cref(visit), &SortKey::value);
}

void forEachExpr(const Relation& relation, const ExprVisitor& visit) {
  if (const auto* select = relation.as<Select>()) {
    forEachExpr(*select, visit);
  } else if (const auto* values = relation.as<Values>()) {
    for (const Exprs& cells : values->rows) {
      std::ranges::for_each(cells, std::cref(visit));
    }
  }
}

void rewriteInputs(Select& select, const RelationRewriter& rewrite) {
  std::ranges::transform(select.from, select.from.begin(), std::cref(rewrite));
  for (LeftJoin& join : select.leftJoins) {
    join.input = rewrite(join.input);
  }
}

void rewriteConditions(Exprs& conditions, const ExprRewriter& rewrite) {
  Exprs rewritten;
  rewritten.reserve(conditions.size());
  std::ranges::transform(conditions, std::back_inserter(rewritten), std::cref(rewrite));
  if (rewritten != conditions) {
    conditions.clear();
    for (const ExprPtr& condition : rewritten) {
      addCondition(conditions, condition);
    }
  }
}

void rewriteExprs(Select& select, const ExprRewriter& rewrite) {
  for (LeftJoin& join : select.leftJoins) {
    rewriteConditions(join.on, rewrite);
  }
  rewriteConditions(select.where, rewrite);
  if (select.groupBy) {
    std::ranges::transform(*select.groupBy, select.groupBy->begin(), std::cref(rewrite));
  }
  rewriteConditions(select.having, rewrite);
  for (Output& output : select.outputs) {
    output.value = rewrite(output.value);
  }
  for (SortKey& key : select.order) {
    key.value = rewrite(key.value);
  }
}

ExprPtr rewriteArguments(const ExprPtr& expr, const ExprRewriter& rewrite) {
  if (expr->arguments.empty()) {
    return expr;
  }
  base::checkpoint();
  Exprs arguments;
  arguments.reserve(expr->arguments.size());
  std::ranges::transform(expr->arguments, std::back_inserter(arguments), std::cref(rewrite));
  return arguments == expr->arguments ? expr : withArguments(*expr, std::move(arguments));
}

void forEachRelation(const RelationPtr& relation, const RelationVisitor& visit) {
  base::checkpoint();
  visit(relation);
  const RelationVisitor descend = [&](const RelationPtr& inner) { forEachRelation(inner, visit); };
  forEachInput(*relation, descend);
  forEachExpr(*relation, [&](const ExprPtr& expr) { forEachSubquery(expr, descend); });
}

void collectColumns(const ExprPtr& expr, ColumnSet& columns) {
  if (expr->kind == ExprKind::Column) {
    columns.insert(expr->id);
    return;
  }
  base::checkpoint();
  if (expr->query) {
    collectColumns(expr->query, columns);
  }
  for (const ExprPtr& argument : expr->arguments) {
    collectColumns(argument, columns);
  }
}

void collectColumns(const RelationPtr& relation, ColumnSet& columns) {
  base::checkpoint();
  forEachInput(*relation, [&](const RelationPtr& input) { collectColumns(input, columns); });
  forEachExpr(*relation, [&](const ExprPtr& expr) { collectColumns(expr, columns); });
}

ColumnSet columnsOf(const ExprPtr& expr) {
  ColumnSet columns;
  collectColumns(expr, columns);
  return columns;
}

ColumnSet columnsOf(const Select& select) {
  ColumnSet columns;
  forEachExpr(select, [&](const ExprPtr& expr) { collectColumns(expr, columns); });
  return columns;
}

bool mentions(const ExprPtr& expr, const Relation& relation) {
  if (expr->kind == ExprKind::Column) {
    return provides(relation, expr->id);
  }
  base::checkpoint();
  if (expr->query) {
    return std::ranges::any_of(columnsOf(expr), [&](ColumnId id) { return provides(relation, id); });
  }
  return std::ranges::any_of(expr->arguments, [&](const ExprPtr& argument) { return mentions(argument, relation); });
}

ExprPtr substitute(const ExprPtr& expr, const Substitution& substitution) {
  if (expr->kind == ExprKind::Column) {
    const auto found = substitution.find(expr->id);
    return found != substitution.end() ? found->second : expr;
  }
  if (expr->query) {
    return exists(substituteWithin(expr->query, substitution));
  }
  return rewriteArguments(expr, [&](const ExprPtr& argument) { return substitute(argument, substitution); });
}

void substitute(Select& select, const Substitution& substitution) {
  if (!substitution.empty()) {
    rewriteExprs(select, [&](const ExprPtr& expr) { return substitute(expr, substitution); });
  }
}

Exprs outputValues(const Select& select) {
  Exprs values;
  std::ranges::transform(select.outputs, std::back_inserter(values), &Output::value);
  return values;
}

Substitution definitionsOf(const Select& select) {
  Substitution definitions;
  for (const Output& output : select.outputs) {
    definitions[output.id] = output.value;
  }
  return definitions;
}

bool hasSubquery(const ExprPtr& expr) {
  bool found = false;
  forEachSubquery(expr, [&](const RelationPtr&) { found = true; });
  return found;
}

ExprPtr rewriteSubqueries(const ExprPtr& expr, const RelationRewriter& rewrite) {
  if (expr->query) {
    return exists(rewrite(expr->query));
  }
  return rewriteArguments(expr, [&](const ExprPtr& argument) { return rewriteSubqueries(argument, rewrite); });
}

}  // namespace coa::relational
