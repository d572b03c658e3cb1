#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

Solutions translate(const sparql::Pattern& pattern, const Scope& scope, Context& context);

// Whether the pattern has a solution that agrees with these terms.
ExprPtr translateExists(const sparql::Pattern& pattern, const Terms& terms, const Scope& scope, Context& context);

}  // namespace coa::rewrite
