#pragma once

#include <set>

#include "sparql/algebra.h"

namespace coa::rewrite {

// What the rest of a query needs of its basic graph patterns.
struct PatternUses {
  std::set<int> localVariables;         // Named in one pattern and nowhere else, or in one of each side of a UNION.
  std::set<const sparql::Bgp*> asSets;  // Those whose duplicate solutions change nothing.
};

PatternUses patternUsesOf(const sparql::Query& query);

}  // namespace coa::rewrite
