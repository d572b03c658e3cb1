#pragma once

#include "rewrite/context.h"

namespace coa::rewrite {

// The value of an expression in the solutions of one branch.
Term evaluate(const sparql::Expression& expression, const Terms& terms, const Scope& scope, Context& context);
// Its effective boolean value; null is an error.
ExprPtr evaluateCondition(const sparql::Expression& expression, const Terms& terms, const Scope& scope,
                          Context& context);

// A variable's value, which may come from a parameter or from outside an EXISTS.
Term lookUp(sparql::Variable variable, const Terms& terms, const Scope& scope, Context& context);

}  // namespace coa::rewrite
