#pragma once

#include "relational/traversal.h"

namespace coa::relational {

// Each adds the columns that it proves never null.
void addNonNullOutputs(const Relation& relation, ColumnSet& columns);
void addNonNullWhenTrue(const Exprs& conditions, ColumnSet& columns);

// In the rows of the block's inner inputs, and in those of its rows that pass WHERE.
ColumnSet nonNullInputs(const Select& select);
ColumnSet nonNullAfterWhere(const Select& select);

bool isNeverNull(const ExprPtr& expr, const ColumnSet& nonNull);

}  // namespace coa::relational
