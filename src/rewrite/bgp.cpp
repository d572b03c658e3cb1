#include "rewrite/bgp.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "mapping/containment.h"
#include "rewrite/alternatives.h"
#include "rewrite/dataset.h"
#include "rewrite/matching.h"
#include "rewrite/meant_links.h"
#include "rewrite/open_triples.h"
#include "rewrite/rule_instance.h"
#include "rewrite/triple_joins.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

// Drops the candidates at one occurrence of a variable that none at another can agree with.
bool narrow(const Occurrence& occurrence, const Occurrence& by, int variable, Context& context) {
  const std::vector<Outline> outlines = outlinesAt(by);
  OpenTriple& triple = *occurrence.triple;
  const std::size_t dropped = std::erase_if(triple.candidates, [&](const Candidate& candidate) {
    base::checkpoint();
    return !mayMatchAny(candidate.outlines.at(occurrence.position), outlines, context.constants);
  });
  if (dropped > 0 && triple.candidates.empty() && !outlines.empty() && !triple.named.empty() &&
      !by.triple->named.empty()) {
    const std::string name =
        context.isHidden(variable) ? "a blank node or path step" : "?" + context.columnName(variable);
    context.notices.push_back(neverMatches()
                                  .withDetail("No value of " + name + " fits both " +
                                              abbreviate(by.triple->named, context) + " and " +
                                              abbreviate(triple.named, context) + ".")
                                  .withHint("The view coa.properties shows which table has each property."));
  }
  return dropped > 0;
}

// Template pruning. It comes before any table is opened, since a name such as :id may be mapped from thousands.
void pruneCandidates(std::vector<OpenTriple>& triples, Context& context) {
  std::map<int, std::vector<Occurrence>> occurrences;
  for (OpenTriple& triple : triples) {
    for (std::size_t i = 0; i < triple.positions.size(); ++i) {
      if (triple.positions.at(i).isVariable()) {
        occurrences[triple.positions.at(i).variable].push_back({&triple, i});
      }
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [variable, places] : occurrences) {
      const Occurrence& narrowest = *std::ranges::min_element(
          places, {}, [](const Occurrence& place) { return place.triple->candidates.size(); });
      for (const Occurrence& place : places) {
        if (&place != &narrowest) {
          changed |= narrow(place, narrowest, variable, context);
          changed |= narrow(narrowest, place, variable, context);
        }
      }
    }
  }
}

mapping::Rules rulesOf(const OpenTriple& triple) {
  mapping::Rules rules;
  std::ranges::transform(triple.candidates, std::back_inserter(rules), &Candidate::rule);
  return rules;
}

// Whether every match of another triple is in the class that this one asks for.
bool isImplied(const OpenTriple& triple, const OpenTriple& by, mapping::Containment& containment) {
  const mapping::Rules rules = rulesOf(triple);
  const auto isCovered = [&](std::size_t index, mapping::Formula mapping::RuleShape::*position) {
    return by.positions[index].variable == triple.positions[0].variable &&
           std::ranges::all_of(
               by.candidates, [&](const Candidate& other) { return containment.covers(rules, *other.rule, position); });
  };
  return &triple != &by &&
         (isCovered(0, &mapping::RuleShape::subject) || isCovered(kObject, &mapping::RuleShape::object)) &&
         std::ranges::all_of(rules, [&](const mapping::Rule* rule) { return containment.mayDrop(*rule); });
}

// Drops the rules and the class triples that add nothing. One with a single rule is left to the self-join rewrite.
void dropRedundant(std::vector<OpenTriple>& triples, Context& context) {
  mapping::Containment containment(context.rules.shapes(), &context.catalog);
  for (OpenTriple& triple : triples) {
    if (triple.candidates.size() > 1) {
      const mapping::Rules needed = containment.withoutContained(rulesOf(triple));
      const std::set<const mapping::Rule*> kept(needed.begin(), needed.end());
      std::erase_if(triple.candidates, [&](const Candidate& candidate) { return !kept.contains(candidate.rule); });
    }
  }
  for (auto triple = triples.begin(); triple != triples.end();) {
    const bool implied =
        triple->givesClass && triple->positions[0].isVariable() && triple->candidates.size() > 1 &&
        std::ranges::any_of(triples, [&](const OpenTriple& by) { return isImplied(*triple, by, containment); });
    triple = implied ? triples.erase(triple) : triple + 1;
  }
}

// Whether a rule that the caller may not read is an error, as opposed to being left out. A stored graph that is only
// reached through GRAPH ?g is always left out.
bool isAskedFor(const mapping::Rule& rule, const OpenTriple& triple, const Context& context) {
  if (rule.graph && rule.predicates) {
    return triple.inChosenGraph;
  }
  return !triple.named.empty() || context.termsUsedAsValues.contains(termOf(rule));
}

// A literal of another datatype than all of a property's values, as in :length "86".
void noteOtherDatatype(const OpenTriple& triple, const std::set<std::string>& datatypes, Context& context) {
  const Position& object = triple.positions[kObject];
  if (object.isVariable() || object.constant.untyped || object.constant.kind != rdf::TermKind::Literal ||
      triple.named.empty() || datatypes.empty() || datatypes.contains(object.constant.datatype)) {
    return;
  }
  context.notices.push_back(neverMatches()
                                .withDetail("The values of " + abbreviate(triple.named, context) + " are " +
                                            abbreviate(*datatypes.begin(), context) + ", and the pattern has an " +
                                            abbreviate(object.constant.datatype, context) + ".")
                                .withHint("Give the constant that datatype, or compare in a FILTER."));
}

Solutions unfold(const OpenTriple& triple, Context& context) {
  std::set<std::string> datatypes;
  const bool inGraph = triple.positions.size() > kGraph;

  Solutions solutions;
  for (auto& [rule, instance] : instantiateAll(rulesOf(triple), context)) {
    base::checkpoint();
    Branch branch{std::move(instance.block), {}};
    if (instance.quad[kObject].kind == rdf::TermKind::Literal) {
      datatypes.insert(instance.quad[kObject].datatype);
    }

    bool possible = (instance.readable || isAskedFor(*rule, triple, context)) &&
                    (!rule->graph || branch.restrict(isInDataset(instance.quad[kGraph], inGraph, context)));
    if (possible && context.allowance.predicates && triple.positions[kPredicate].isVariable()) {
      possible = branch.restrict(isListed(instance.quad[kPredicate], context.allowance.predicates, context));
    }
    for (std::size_t i = 0; possible && i < triple.positions.size(); ++i) {
      const Position& position = triple.positions.at(i);
      const Form& form = instance.quad.at(i);
      if (!position.isVariable()) {
        possible = branch.restrict(matches(form, position.constant, context.constants));
      } else if (const auto [entry, isNew] = branch.terms.try_emplace(position.variable, certainTerm(form)); !isNew) {
        possible = branch.restrict(matches(entry->second.forms[0], form, context.constants));
      }
    }
    if (possible) {
      solutions.push_back(std::move(branch));
    }
  }
  noteOtherDatatype(triple, datatypes, context);
  return solutions;
}

}  // namespace

Solutions unfoldTriples(const std::vector<sparql::TriplePattern>& triples, const std::vector<Membership>& memberships,
                        const Scope& scope, Context& context) {
  std::vector<OpenTriple> open = openTriples(triples, scope, context);
  for (const Membership& membership : memberships) {
    open.push_back(openMembership(membership, scope, context));
  }
  const std::optional<base::Error> walkedLiteral = literalWalkedAsLink(open, context);
  const std::size_t earlierNotices = context.notices.size();
  pruneCandidates(open, context);
  if (walkedLiteral) {
    // It is the cause of whatever pruning has noticed.
    context.notices.erase(context.notices.begin() + static_cast<std::ptrdiff_t>(earlierNotices), context.notices.end());
    context.notices.push_back(*walkedLiteral);
  }
  for (const OpenTriple& triple : open) {
    checkScanCount(rulesOf(triple), context);
  }
  if (context.rewrites) {
    dropRedundant(open, context);
  }
  std::vector<TripleMatches> unfolded;
  unfolded.reserve(open.size());
  for (const OpenTriple& triple : open) {
    unfolded.push_back({unfold(triple, context), triple.givesClass});
  }
  Solutions solutions = joinTriples(std::move(unfolded), context);
  // A graph is a set, though two rows or two rules may give one triple.
  return triples.empty() && memberships.empty() ? solutions : withoutDuplicates(std::move(solutions), context);
}

}  // namespace coa::rewrite
