#pragma once

#include "rewrite/solutions.h"

// ORDER BY, projection, DISTINCT, OFFSET and LIMIT.
namespace coa::rewrite {

// A block with the order and the slice set, and no outputs yet. Its terms are the projected ones.
Branch translateSelect(const sparql::Select& select, Context& context);
Solutions translateSubquery(const sparql::Select& select, Context& context);

}  // namespace coa::rewrite
