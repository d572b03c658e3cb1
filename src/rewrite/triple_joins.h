#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

// The matches of one triple pattern. Every branch binds the same variables.
struct TripleMatches {
  Solutions solutions;
  bool givesClass = false;
};

// The join of them all, in which a solution may come more than once.
Solutions joinTriples(std::vector<TripleMatches> triples, Context& context);

}  // namespace coa::rewrite
