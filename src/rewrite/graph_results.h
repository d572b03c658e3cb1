#pragma once

#include <array>

#include "rewrite/solutions.h"

// The query forms that give a graph. Each turns the solutions into distinct triples, bound to three new variables.
namespace coa::rewrite {

using TripleVariables = std::array<sparql::Variable, 3>;

Branch construct(Branch solutions, const TripleVariables& triple, Context& context);
// The triples of the default graph that have a described resource as their subject.
Branch describe(Branch solutions, const TripleVariables& triple, Context& context);

}  // namespace coa::rewrite
