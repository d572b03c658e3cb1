#pragma once

#include <optional>
#include <vector>

#include "sparql/algebra.h"
#include "sparql/group_builder.h"
#include "sparql/scope.h"
#include "sparql/source.h"
#include "sparql/term_reader.h"

namespace coa::sparql {

// "?x" or "(expression AS ?x)", in SELECT or GROUP BY.
struct NamedItem {
  Variable variable;
  std::size_t variableOffset = 0;
  std::optional<MeasuredExpression> expression;
  std::size_t offset = 0;
};

// The clauses of a query or subquery, as read.
struct Clauses {
  Select select;  // Only its order, flags and slice are set.
  std::vector<NamedItem> items;
  std::optional<std::size_t> starOffset;
  GroupBuilder where;
  Scope::Mark whereScope = 0;
  std::vector<NamedItem> keys;
  std::vector<Aggregate> aggregates;
  std::vector<MeasuredExpression> having;
  std::optional<Values> values;
  int expressionHeight = 0;  // Of aggregates' arguments and order keys.
};

// Checks the clauses against each other and stacks them up as in
// https://www.w3.org/TR/sparql11-query/#convertGroupAggSelectExpressions. Afterwards the projection alone is in scope.
Measured<Select> buildSelect(Clauses& clauses, Scope& scope, TermReader& terms, const Source& source);

}  // namespace coa::sparql
