#pragma once

#include "rewrite/solutions.h"
#include "rewrite/witnesses.h"

namespace coa::rewrite {

// Triples that hang together by variables which may stand for unnamed things.
struct UnnamedPart {
  std::vector<sparql::TriplePattern> triples;
  std::vector<Witness> witnesses;
};

// The matches among named things, and those that need a witness. Where duplicates count, an unnamed thing only stands
// in where no named one does.
Solutions translateUnnamed(const UnnamedPart& part, bool asSet, const Scope& scope, Context& context);

}  // namespace coa::rewrite
