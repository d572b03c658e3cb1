#pragma once

#include "relational/expr.h"

// How the value of an aggregate over many rows follows from its values over parts of them.
namespace coa::metric {

// Without its FILTER, if it has one. The tests below look through that too.
relational::ExprPtr callOf(const relational::ExprPtr& aggregation);

// It is 0 for no rows, where any other is null.
bool isCount(const relational::ExprPtr& aggregation);
// The parts can be added.
bool addsUp(const relational::ExprPtr& aggregation);
// It can be applied to its own results, and does not care how often a value comes.
bool isExtreme(const relational::ExprPtr& aggregation);

// The sum and the count, under the same FILTER, whose quotient is exactly this average. Empty for any other aggregate.
relational::Exprs partsOfAverage(const relational::ExprPtr& aggregation);

}  // namespace coa::metric
