#include "rewrite/allowance.h"

#include "rewrite/nodes.h"
#include "rewrite/vocabulary.h"
#include "sparql/constants.h"

namespace coa::rewrite {
namespace {

base::Error notListed(const std::string& what) {
  return base::Error(sqlstate::kInsufficientPrivilege, "permission denied for " + what)
      .withDetail("The role is limited to listed predicates or graphs.")
      .withHint("The view coa.role_limits has the lists.");
}

}  // namespace

void checkPredicateAllowed(const std::string& iri, const Context& context) {
  if (!context.allowance.hasPredicate(iri)) {
    throw notListed("predicate " + abbreviate(iri, context));
  }
}

void checkGraphAllowed(const std::string& iri, const Context& context) {
  if (!context.allowance.hasGraph(iri)) {
    throw notListed(iri.empty() ? "the default graph" : "graph <" + iri + ">");
  }
}

void checkAllowance(Context& context) {
  if (!context.allowance.predicates && !context.allowance.graphs) {
    return;
  }
  // An endpoint can be this very database, under another role.
  if (!context.query.endpoints.empty()) {
    throw notListed("SERVICE");
  }
  const sparql::ConstantUses uses = sparql::constantUsesOf(context.query);
  for (const sparql::Node& predicate : uses.predicates) {
    if (const std::string* iri = iriAt(predicate, context)) {
      checkPredicateAllowed(*iri, context);
    }
  }
  for (const std::string& iri : uses.pathLinks) {
    checkPredicateAllowed(iri, context);
  }
  for (const sparql::Node& graph : uses.graphs) {
    if (const std::string* iri = iriAt(graph, context)) {
      checkGraphAllowed(*iri, context);
    }
  }
  if (const std::optional<sparql::Dataset>& dataset = context.query.dataset) {
    for (const std::vector<std::string>* graphs : {&dataset->defaultGraphs, &dataset->namedGraphs}) {
      for (const std::string& iri : *graphs) {
        checkGraphAllowed(iri, context);
      }
    }
  }
}

}  // namespace coa::rewrite
