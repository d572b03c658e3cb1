#pragma once

#include "relational/expr.h"

namespace coa::metric {

// Whether an expression reads some of these values, and no other column.
bool isFunctionOf(const relational::ExprPtr& value, const relational::Exprs& inputs);

// With `replacement` wherever it has `part`, outside subqueries.
relational::ExprPtr replaced(const relational::ExprPtr& value, const relational::ExprPtr& part,
                             const relational::ExprPtr& replacement);

}  // namespace coa::metric
