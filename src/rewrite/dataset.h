#pragma once

#include "rewrite/solutions.h"

// GRAPH, FROM and FROM NAMED.
namespace coa::rewrite {

// Those of the rules that can be in the active graph, and those of the system graphs that the query names there.
// With a predicate, the latter may give no other.
mapping::Rules rulesInScope(const mapping::Rules& rules, const Scope& scope, Context& context,
                            const std::string& predicate = "");

// Whether a term is one of the IRIs. True where there is no list.
ExprPtr isListed(const Form& term, const Allowance::List& iris, Context& context);

// Whether the query's dataset has this graph: among its named graphs, or else merged into its default graph.
ExprPtr isInDataset(const Form& graph, bool asNamedGraph, Context& context);

Solutions translateGraph(const sparql::Graph& pattern, const Scope& scope, Context& context);

// The one empty solution, for each graph where the active graph is a variable.
Solutions emptyPattern(const Scope& scope, Context& context);

// For what would have to be done graph by graph, where the graphs are not known before the rows are read.
void refuseAcrossGraphs(const Scope& scope, const std::string& feature);

}  // namespace coa::rewrite
