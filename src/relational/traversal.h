#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "relational/relation.h"

namespace coa::relational {

using ColumnSet = std::unordered_set<ColumnId>;
using Substitution = std::unordered_map<ColumnId, ExprPtr>;
using ExprVisitor = std::function<void(const ExprPtr&)>;
using ExprRewriter = std::function<ExprPtr(const ExprPtr&)>;
using RelationVisitor = std::function<void(const RelationPtr&)>;
using RelationRewriter = std::function<RelationPtr(const RelationPtr&)>;

// One level: a node's own inputs, or its own expressions.
void forEachInput(const Select& select, const RelationVisitor& visit);
void forEachInput(const Relation& relation, const RelationVisitor& visit);
void forEachExpr(const Select& select, const ExprVisitor& visit);
void forEachExpr(const Relation& relation, const ExprVisitor& visit);
void rewriteInputs(Select& select, const RelationRewriter& rewrite);
void rewriteExprs(Select& select, const ExprRewriter& rewrite);
void rewriteConditions(Exprs& conditions, const ExprRewriter& rewrite);
// The same pointer comes back when nothing changes.
ExprPtr rewriteArguments(const ExprPtr& expr, const ExprRewriter& rewrite);

// Every level, subqueries included.
void forEachRelation(const RelationPtr& relation, const RelationVisitor& visit);
void collectColumns(const ExprPtr& expr, ColumnSet& columns);
void collectColumns(const RelationPtr& relation, ColumnSet& columns);
ColumnSet columnsOf(const ExprPtr& expr);
// Those that the block's own expressions name.
ColumnSet columnsOf(const Select& select);
bool mentions(const ExprPtr& expr, const Relation& relation);
ExprPtr substitute(const ExprPtr& expr, const Substitution& substitution);
void substitute(Select& select, const Substitution& substitution);
Exprs outputValues(const Select& select);
// Each output's value, by its column.
Substitution definitionsOf(const Select& select);
bool hasSubquery(const ExprPtr& expr);
// Applies `rewrite` to the query of each EXISTS.
ExprPtr rewriteSubqueries(const ExprPtr& expr, const RelationRewriter& rewrite);

}  // namespace coa::relational
