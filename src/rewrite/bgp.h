#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

// Unfolds the triple patterns into the mapping rules that can match them together.
Solutions translateBgp(const std::vector<sparql::TriplePattern>& triples, const Scope& scope, Context& context);

}  // namespace coa::rewrite
