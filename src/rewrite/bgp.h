#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

// A node that must be a subject of one of the rules, which give a class.
struct Membership {
  sparql::Node node;
  const mapping::Rules* rules = nullptr;
  std::string term;  // The class or property of the query that it stands for.
};

// Unfolds the triple patterns into the rules that can match them together. The rules take in the imported
// hierarchies, but not transitivity.
Solutions unfoldTriples(const std::vector<sparql::TriplePattern>& triples, const std::vector<Membership>& memberships,
                        const Scope& scope, Context& context);

// The same, and with transitive properties.
Solutions translateBgp(const std::vector<sparql::TriplePattern>& triples, const Scope& scope, Context& context,
                       const std::vector<Membership>& memberships = {});

}  // namespace coa::rewrite
