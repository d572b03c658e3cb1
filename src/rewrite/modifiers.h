#pragma once

#include "rewrite/solutions.h"

// ORDER BY, projection, DISTINCT, OFFSET and LIMIT.
namespace coa::rewrite {

// A block with the order and the slice set, and no outputs yet. Its terms are the projected ones.
Branch translateSelect(const sparql::Select& select, const Scope& scope, Context& context);
Solutions translateSubquery(sparql::Select select, const Scope& around, Context& context);

}  // namespace coa::rewrite
