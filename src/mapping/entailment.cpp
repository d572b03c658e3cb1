// Each list is stored only once it is whole, since a cancel can come at any point.

#include "mapping/entailment.h"

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/containment.h"
#include "mapping/facts.h"

namespace coa::mapping {
namespace {

using ontology::Concept;

// A rule read forwards or backwards, unless that would make a literal a subject.
std::optional<Rule> derivedFrom(const Rule& stated, bool backwards) {
  if (backwards && stated.object.map.kind == rdf::TermKind::Literal) {
    return std::nullopt;
  }
  Rule rule = stated;
  rule.entailed = true;
  if (backwards) {
    std::swap(rule.subject, rule.object);
  }
  return rule;
}

// Whether it picks the rows of a stored graph by their class.
bool picksStoredClass(const Rule& rule) {
  return rule.predicates &&
         std::ranges::any_of(rule.requirements, [](const Requirement& each) { return each.term.map.value == "o"; });
}

}  // namespace

const Rules& Entailment::withPredicate(const std::string& iri) {
  if (iri == rdf::kType) {
    return typings();
  }
  if (const auto found = byPredicate_.find(iri); found != byPredicate_.end()) {
    return found->second;
  }
  if (!hierarchy_.knows(iri)) {
    return asserted_.withPredicate(iri);
  }
  Rules rules = statedWith(iri);
  for (const ontology::Role& role : hierarchy_.rolesWithin({iri})) {
    if (role == ontology::Role{iri}) {
      continue;
    }
    for (const Rule* stated : statedWith(role.iri)) {
      base::checkpoint();
      if (std::optional<Rule> rule = derivedFrom(*stated, role.inverse)) {
        rule->predicate = constantIri(iri);
        rules.push_back(keep(std::move(*rule)));
      }
    }
  }
  return byPredicate_.emplace(iri, Containment(asserted_.shapes()).withoutContained(rules)).first->second;
}

const Rules& Entailment::ofClass(const std::string& iri) {
  return hierarchy_.knows(iri) ? membersOf({{Concept::Kind::Class, iri}}, iri) : asserted_.ofClass(iri);
}

const Rules& Entailment::all() { return all_ ? *all_ : all_.emplace(withEntailed(asserted_.all(), false)); }

const Rules& Entailment::membersOf(const ontology::Concepts& concepts, const std::string& label) {
  const std::pair key(concepts, label);
  if (const auto found = byConcepts_.find(key); found != byConcepts_.end()) {
    return found->second;
  }
  ontology::Concepts within;
  for (const Concept& members : concepts) {
    std::ranges::copy(hierarchy_.conceptsWithin(members), std::inserter(within, within.end()));
  }
  const Concept own{Concept::Kind::Class, label};
  Rules rules = within.erase(own) > 0 ? statedOf(own) : Rules();
  for (const Concept& members : within) {
    addMembers(members, label, rules);
  }
  return byConcepts_.emplace(key, Containment(asserted_.shapes()).withoutContained(rules)).first->second;
}

// The rules that name a class or property themselves, whether mapped, stored or imported as facts.
const Rules& Entailment::statedOf(const Concept& members) {
  if (const auto found = stated_.find(members); found != stated_.end()) {
    return found->second;
  }
  const bool isClass = members.kind == Concept::Kind::Class;
  Rules rules;
  if (!members.iri.starts_with("_:")) {
    rules = isClass ? asserted_.ofClass(members.iri) : asserted_.withPredicate(members.iri);
  }
  for (Rule& rule : (isClass ? rulesOfInstances : rulesOfPairs)(members.iri, hierarchy_.axiomsOf(members.iri))) {
    rules.push_back(keep(std::move(rule)));
  }
  return stated_[members] = std::move(rules);
}

void Entailment::addMembers(const Concept& members, const std::string& label, Rules& rules) {
  for (const Rule* stated : members.kind == Concept::Kind::Class ? statedOf(members) : statedWith(members.iri)) {
    base::checkpoint();
    if (std::optional<Rule> rule = derivedFrom(*stated, members.kind == Concept::Kind::Objects)) {
      rule->unusedTerms.push_back(std::exchange(rule->object, constantIri(label)));
      rule->predicate = constantIri(rdf::kType);
      rules.push_back(keep(std::move(*rule)));
    }
  }
}

const Rules& Entailment::typings() {
  return typings_ ? *typings_ : typings_.emplace(withEntailed(asserted_.withPredicate(std::string(rdf::kType)), true));
}

// A stored graph may have any class, so it is joined with the hierarchy, and not read once for each class in that.
void Entailment::addStoredSuperClasses(Rules& rules) {
  Rules stored;
  std::ranges::copy_if(
      asserted_.withPredicate(std::string(rdf::kType)), std::back_inserter(stored),
      [](const Rule* rule) { return rule->predicates && rule->object.map.kind == rdf::TermKind::Iri; });
  TextPairs pairs;
  for (const std::string& iri : stored.empty() ? std::vector<std::string>() : hierarchy_.allTerms()) {
    for (const Concept& sub : hierarchy_.conceptsWithin({Concept::Kind::Class, iri})) {
      if (sub.kind == Concept::Kind::Class && sub.iri != iri && !sub.iri.starts_with("_:") && !iri.starts_with("_:")) {
        pairs.emplace_back(sub.iri, iri);
      }
    }
  }
  if (pairs.empty()) {
    return;
  }
  RuleTable superClasses = tableOfPairs(pairs);
  superClasses.joinToFirst = {{"o", "s"}};
  for (const Rule* typing : stored) {
    Rule rule = *typing;
    rule.entailed = true;
    rule.tables.push_back(superClasses);
    rule.object.table = 1;
    rules.push_back(keep(std::move(rule)));
  }
}

Rules Entailment::withEntailed(Rules rules, bool typingsOnly) {
  const auto addEntailed = [&](const Rules& more) {
    std::ranges::copy_if(more, std::back_inserter(rules),
                         [](const Rule* rule) { return rule->entailed && !picksStoredClass(*rule); });
  };
  for (const std::string& iri : hierarchy_.allTerms()) {
    const ontology::TermAxioms& axioms = hierarchy_.axiomsOf(iri);
    if (!iri.starts_with("_:") && !(axioms.subConcepts.empty() && axioms.instances.empty())) {
      addEntailed(ofClass(iri));
    }
    if (!typingsOnly && !(axioms.subRoles.empty() && axioms.pairs.empty())) {
      addEntailed(withPredicate(iri));
    }
  }
  addStoredSuperClasses(rules);
  return rules;
}

}  // namespace coa::mapping
