#pragma once

#include "mapping/entailment.h"
#include "rewrite/solutions.h"

// What an imported ontology adds to a basic graph pattern beyond its rules.
namespace coa::rewrite {

// Null where there is nothing to reason with: no ontology, reasoning turned off, or a system graph.
mapping::Entailment* entailmentIn(const Scope& scope, Context& context);

// A pattern of the query itself. Variables that nothing else needs may stand for things that have no name.
Solutions translateWithReasoning(const sparql::Bgp& bgp, const Scope& scope, Context& context);

// Those of its triples that only named things can match.
std::vector<sparql::TriplePattern> namedTriplesOf(const sparql::Bgp& bgp, const Scope& scope, Context& context);

}  // namespace coa::rewrite
