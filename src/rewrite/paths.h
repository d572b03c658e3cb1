#pragma once

#include <vector>

#include "rewrite/solutions.h"

namespace coa::rewrite {

// `beside` are triple patterns that the path is joined with. A recursion starts from what they allow at one end.
Solutions translatePath(const sparql::PathPattern& pattern, const std::vector<sparql::TriplePattern>& beside,
                        const Scope& scope, Context& context);

}  // namespace coa::rewrite
