// A triple of a property that includes transitive ones is also any path over one of those.

#include <algorithm>

#include "rewrite/bgp.h"
#include "rewrite/dataset.h"
#include "rewrite/matching.h"
#include "rewrite/nodes.h"
#include "rewrite/paths.h"
#include "rewrite/reasoning.h"
#include "rewrite/rule_instance.h"

namespace coa::rewrite {
namespace {

using ontology::Role;

class TransitiveTranslator {
 public:
  TransitiveTranslator(mapping::Entailment& entailment, Scope scope, Context& context)
      : entailment_(entailment), hierarchy_(entailment.hierarchy()), scope_(std::move(scope)), context_(context) {}

  Solutions translate(const std::vector<sparql::TriplePattern>& triples, const std::vector<Membership>& memberships) {
    std::vector<sparql::TriplePattern> chained;
    for (const sparql::TriplePattern& triple : triples) {
      (mayBeChained(triple) ? chained : plain_).push_back(triple);
    }
    Solutions solutions = unfoldTriples(plain_, memberships, scope_, context_);
    for (const sparql::TriplePattern& triple : chained) {
      addWanted(scope_, solutions);
      const std::string* iri = iriAt(triple.predicate, context_);
      solutions = join(std::move(solutions), iri != nullptr ? withNamed(triple, *iri) : withAny(triple), context_);
    }
    return solutions;
  }

 private:
  bool mayBeChained(const sparql::TriplePattern& triple) {
    if (const std::string* iri = iriAt(triple.predicate, context_)) {
      return hierarchy_.knows(*iri) && !hierarchy_.transitiveWithin({*iri}).empty();
    }
    return !givenTerm(triple.predicate, context_);
  }

  Solutions pathsOver(const Role& role, const sparql::TriplePattern& triple) {
    const sparql::Path path{sparql::Path::Kind::OneOrMore, {}, {{sparql::Path::Kind::Link, role.iri}}};
    return translatePath(
        {role.inverse ? triple.object : triple.subject, path, role.inverse ? triple.subject : triple.object}, plain_,
        scope_, context_);
  }

  Solutions withNamed(const sparql::TriplePattern& triple, const std::string& iri) {
    if (hierarchy_.axiomsOf(iri).transitive) {
      return pathsOver({iri}, triple);
    }
    Solutions solutions = unfoldTriples({triple}, {}, scope_, context_);
    for (const Role& role : hierarchy_.transitiveWithin({iri})) {
      std::ranges::move(pathsOver(role, triple), std::back_inserter(solutions));
    }
    return withoutDuplicates(std::move(solutions), context_);
  }

  // A wildcard leaves out what the caller may not read.
  bool hasReadableRules(const Role& role) {
    const mapping::Rules rules = rulesInScope(entailment_.withPredicate(role.iri), scope_, context_);
    return !rules.empty() && std::ranges::all_of(rules, [this](const mapping::Rule* rule) {
      return instantiate(*rule, context_).readable;
    });
  }

  Solutions withAny(const sparql::TriplePattern& triple) {
    Solutions solutions = unfoldTriples({triple}, {}, scope_, context_);
    const std::size_t direct = solutions.size();
    for (const std::string& iri : hierarchy_.allTerms()) {
      const bool isWanted = hierarchy_.axiomsOf(iri).isProperty && context_.allowance.hasPredicate(iri);
      for (const Role& role : isWanted ? hierarchy_.transitiveWithin({iri}) : std::vector<Role>()) {
        const Terms predicate{
            {std::get<sparql::Variable>(triple.predicate).id, certainTerm(iriForm(iri, context_.constants))}};
        for (Branch& branch : hasReadableRules(role) ? pathsOver(role, triple) : Solutions()) {
          if (branch.restrict(compatible(branch.terms, predicate, context_))) {
            merge(branch.terms, predicate, context_);
            solutions.push_back(std::move(branch));
          }
        }
      }
    }
    checkBranchCount(solutions.size());
    return solutions.size() > direct ? withoutDuplicates(std::move(solutions), context_) : std::move(solutions);
  }

  mapping::Entailment& entailment_;
  ontology::Hierarchy& hierarchy_;
  Scope scope_;
  Context& context_;
  std::vector<sparql::TriplePattern> plain_;
};

}  // namespace

Solutions translateBgp(const std::vector<sparql::TriplePattern>& triples, const Scope& scope, Context& context,
                       const std::vector<Membership>& memberships) {
  mapping::Entailment* entailment = entailmentIn(scope, context);
  if (entailment == nullptr || !entailment->hierarchy().hasTransitiveProperty()) {
    return unfoldTriples(triples, memberships, scope, context);
  }
  return TransitiveTranslator(*entailment, scope, context).translate(triples, memberships);
}

}  // namespace coa::rewrite
