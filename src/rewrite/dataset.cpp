#include "rewrite/dataset.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "rewrite/bgp.h"
#include "rewrite/matching.h"
#include "rewrite/nodes.h"
#include "rewrite/patterns.h"

namespace coa::rewrite {
namespace {

bool isSystemGraph(std::string_view iri) { return iri.starts_with("urn:coa:"); }

template <class Iris>
ExprPtr isOneOf(const Form& term, const Iris& iris, Constants& constants) {
  Exprs tests;
  for (const std::string& iri : iris) {
    tests.push_back(matches(term, iriForm(iri, constants), constants));
  }
  return sql::anyOf(tests);
}

const std::vector<std::string>& listedGraphs(const sparql::Dataset& dataset, bool named) {
  return named ? dataset.namedGraphs : dataset.defaultGraphs;
}

// The named graphs that the caller may see, unless some of their names come from rows.
std::optional<std::set<std::string>> knownGraphs(Context& context) {
  std::set<std::string> graphs;
  for (const mapping::Rule* rule : context.rules.all()) {
    if (rule->graph && rule->graph->map.source != mapping::TermMap::Source::Constant) {
      return std::nullopt;
    }
    if (rule->graph && !rule->predicates) {
      graphs.insert(rule->graph->map.value);
    }
  }
  if (const std::optional<sparql::Dataset>& dataset = context.query.dataset) {
    return std::set(dataset->namedGraphs.begin(), dataset->namedGraphs.end());
  }
  for (const base::StoredGraph& graph : context.rules.storedGraphs()) {
    const schema::TablePtr table = graph.iri.empty() ? nullptr : context.catalog.table({graph.schema, graph.table});
    if (table && table->readable) {
      graphs.insert(graph.iri);
    }
  }
  std::erase_if(graphs, [&](const std::string& iri) { return !context.allowance.hasGraph(iri); });
  return graphs;
}

bool graphExists(const std::string& iri, Context& context) {
  const std::vector<base::StoredGraph>& stored = context.rules.storedGraphs();
  if (!context.query.dataset &&
      (isSystemGraph(iri) || std::ranges::find(stored, iri, &base::StoredGraph::iri) != stored.end())) {
    return true;
  }
  const std::optional<std::set<std::string>> graphs = knownGraphs(context);
  return !graphs || graphs->contains(iri);
}

Solutions inGraph(const sparql::Pattern& pattern, sparql::Node graph, bool anyGraph, Scope scope, Context& context) {
  scope.graph = graph;
  scope.anyGraph = anyGraph;
  return translate(pattern, scope, context);
}

Solutions bindGraph(Solutions solutions, sparql::Variable variable, const std::function<Term(Branch&)>& graphOf,
                    Context& context) {
  std::erase_if(solutions, [&](Branch& branch) {
    const Terms graph{{variable.id, graphOf(branch)}};
    const bool possible = branch.restrict(compatible(branch.terms, graph, context));
    merge(branch.terms, graph, context);
    return !possible;
  });
  return solutions;
}

// One pass for all graphs, in which every triple pattern also matches a hidden variable.
Solutions inEachMappedGraph(const sparql::Graph& pattern, sparql::Variable variable, const Scope& scope,
                            Context& context) {
  const sparql::Variable active = context.freshVariable();
  Scope inner = scope;
  inner.graph = active;
  inner.anyGraph = true;
  Solutions solutions = translate(*pattern.input, inner, context);
  if (!std::ranges::all_of(solutions, [&](Branch& branch) { return branch.terms[active.id].certain; })) {
    solutions = join(std::move(solutions), emptyPattern(inner, context), context);
  }
  return bindGraph(
      std::move(solutions), variable, [&](Branch& branch) { return branch.terms.extract(active.id).mapped(); },
      context);
}

}  // namespace

mapping::Rules rulesInScope(const mapping::Rules& rules, const Scope& scope, Context& context,
                            const std::string& predicate) {
  const std::optional<sparql::Dataset>& dataset = context.query.dataset;
  const bool readsNamedGraphs = scope.graph || dataset;
  if (!readsNamedGraphs && !context.allowance.hasGraph("")) {
    return {};
  }
  mapping::Rules inScope;
  std::ranges::copy_if(rules, std::back_inserter(inScope),
                       [&](const mapping::Rule* rule) { return rule->graph.has_value() == readsNamedGraphs; });
  std::set<std::string> named;
  if (const auto* constant = scope.graph ? std::get_if<sparql::Constant>(&*scope.graph) : nullptr) {
    named.insert(context.constants.pin(constant->slot));
  } else if (dataset) {
    std::ranges::copy(listedGraphs(*dataset, scope.graph.has_value()), std::inserter(named, named.end()));
  }
  for (const std::string& iri : named) {
    if (isSystemGraph(iri)) {
      context.readsSystemGraph = true;
      std::ranges::copy(context.rules.ofSystemGraph(iri, predicate), std::back_inserter(inScope));
    }
  }
  return inScope;
}

ExprPtr isListed(const Form& term, const Allowance::List& iris, Context& context) {
  return iris ? isOneOf(term, *iris, context.constants) : sql::boolean(true);
}

ExprPtr isInDataset(const Form& graph, bool asNamedGraph, Context& context) {
  if (!context.query.dataset) {
    return asNamedGraph ? isListed(graph, context.allowance.graphs, context) : sql::boolean(false);
  }
  return isOneOf(graph, listedGraphs(*context.query.dataset, asNamedGraph), context.constants);
}

Solutions translateGraph(const sparql::Graph& pattern, const Scope& scope, Context& context) {
  if (const std::optional<Term> given = givenTerm(pattern.name, context)) {
    const std::string& iri = context.constants.pin(given->forms[0].slot());
    const sparql::Constant graph{iriForm(iri, context.constants).slot()};
    return graphExists(iri, context) ? inGraph(*pattern.input, graph, false, scope, context) : Solutions();
  }
  const auto variable = std::get<sparql::Variable>(pattern.name);
  const std::optional<std::set<std::string>> graphs = knownGraphs(context);
  if (!graphs) {
    return inEachMappedGraph(pattern, variable, scope, context);
  }
  Solutions solutions;
  for (const std::string& iri : *graphs) {
    const Form graph = iriForm(iri, context.constants);
    // FROM NAMED names a graph as much as GRAPH does.
    Solutions own = inGraph(*pattern.input, sparql::Constant{graph.slot()}, !context.query.dataset, scope, context);
    std::ranges::move(bindGraph(
                          std::move(own), variable, [&](Branch& /*branch*/) { return certainTerm(graph); }, context),
                      std::back_inserter(solutions));
    checkBranchCount(solutions.size());
  }
  return solutions;
}

Solutions emptyPattern(const Scope& scope, Context& context) {
  if (!scope.graph || std::holds_alternative<sparql::Constant>(*scope.graph)) {
    return Solutions(1);
  }
  const std::array any = {context.freshVariable(), context.freshVariable(), context.freshVariable()};
  Solutions graphs = translateBgp({{any[0], any[1], any[2]}}, scope, context);
  std::ranges::for_each(any, [&](sparql::Variable variable) { forget(graphs, variable); });
  return withoutDuplicates(std::move(graphs), context);
}

void refuseAcrossGraphs(const Scope& scope, const std::string& feature) {
  if (scope.graph && std::holds_alternative<sparql::Variable>(*scope.graph)) {
    throw base::notSupported(feature + " inside GRAPH ?variable, where a mapping names graphs from rows,")
        .withHint("Move the GRAPH pattern inside the subquery.");
  }
}

}  // namespace coa::rewrite
