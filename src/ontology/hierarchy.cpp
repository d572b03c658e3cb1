// Each result is stored only once it is whole, since a cancel can come at any point.

#include "ontology/hierarchy.h"

#include <algorithm>

#include "base/cancellation.h"

namespace coa::ontology {
namespace {

using base::item_kind::kAxioms;

constexpr std::size_t kMostUnknownNames = 1000;

// All that can be reached from a start. `expand` calls its second argument with each neighbour of its first.
template <class Node, class Expand>
std::set<Node> reachable(const Node& start, Expand expand) {
  std::set<Node> seen{start};
  for (std::vector<Node> open{start}; !open.empty();) {
    base::checkpoint();
    const Node next = std::move(open.back());
    open.pop_back();
    expand(next, [&](const Node& neighbour) {
      if (seen.insert(neighbour).second) {
        open.push_back(neighbour);
      }
    });
  }
  return seen;
}

Successors successorsOf(const std::vector<const Existential*>& axioms) {
  std::map<std::pair<Role, std::string>, Concepts> owners;
  for (const Existential* axiom : axioms) {
    owners[{axiom->role, axiom->filler}].insert(axiom->owner);
  }
  Successors successors;
  successors.reserve(owners.size());
  for (auto& [kind, concepts] : owners) {
    successors.push_back({kind.first, kind.second, std::move(concepts)});
  }
  return successors;
}

}  // namespace

bool Hierarchy::existsIn(const base::Version& version) {
  return !version.itemsMentioning(kAxioms, std::string(mention::kHeader)).empty();
}

const TermAxioms& Hierarchy::axiomsOf(const std::string& iri) {
  if (const auto found = axioms_.find(iri); found != axioms_.end()) {
    return found->second;
  }
  if (allTerms_ || unknown_.contains(iri)) {
    return noAxioms_;
  }
  const std::vector<base::Item> items = version_.itemsMentioning(kAxioms, iri);
  if (items.empty()) {
    if (unknown_.size() == kMostUnknownNames) {
      unknown_.clear();
    }
    unknown_.insert(iri);
    return noAxioms_;
  }
  TermAxioms axioms;
  std::ranges::for_each(items, [&](const base::Item& item) { addAxiomsOf(item, axioms); });
  return axioms_[iri] = std::move(axioms);
}

const std::set<Role>& Hierarchy::rolesWithin(const Role& role) {
  if (const auto found = roles_.find(role); found != roles_.end()) {
    return found->second;
  }
  std::set<Role> roles = reachable(role, [this](const Role& next, const auto& visit) {
    for (const Role& sub : axiomsOf(next.iri).subRoles) {
      visit(next.inverse ? sub.inverted() : sub);
    }
  });
  return roles_[role] = std::move(roles);
}

const Concepts& Hierarchy::conceptsWithin(const Concept& members) {
  if (const auto found = concepts_.find(members); found != concepts_.end()) {
    return found->second;
  }
  Concepts concepts = reachable(members, [this](const Concept& next, const auto& visit) {
    const TermAxioms& axioms = axiomsOf(next.iri);
    if (next.kind == Concept::Kind::Class) {
      std::ranges::for_each(axioms.subConcepts, visit);
      return;
    }
    for (const Role& sub : axioms.subRoles) {
      visit(Concept::having(next.role().inverse ? sub.inverted() : sub));
    }
    for (const Existential& axiom : axioms.existentials) {
      if (axiom.role == next.role()) {
        visit(axiom.owner);
      }
    }
  });
  return concepts_[members] = std::move(concepts);
}

std::vector<Role> Hierarchy::transitiveWithin(const Role& role) {
  std::vector<Role> widest;
  for (const Role& sub : rolesWithin(role)) {
    const auto includesIt = [&](const Role& other) { return rolesWithin(other).contains(sub); };
    if (axiomsOf(sub.iri).transitive && std::ranges::none_of(widest, includesIt)) {
      std::erase_if(widest, [&](const Role& other) { return rolesWithin(sub).contains(other); });
      widest.push_back(sub);
    }
  }
  return widest;
}

const Successors& Hierarchy::successorsAlong(const Role& role) {
  if (const auto found = successorsAlong_.find(role); found != successorsAlong_.end()) {
    return found->second;
  }
  std::vector<const Existential*> axioms;
  for (const Role& sub : rolesWithin(role)) {
    for (const Existential& axiom : axiomsOf(sub.iri).existentials) {
      if (axiom.role == sub) {
        axioms.push_back(&axiom);
      }
    }
  }
  return successorsAlong_.emplace(role, successorsOf(axioms)).first->second;
}

const Successors& Hierarchy::successorsIn(const Concept& members) {
  if (const auto found = successorsIn_.find(members); found != successorsIn_.end()) {
    return found->second;
  }
  std::vector<const Existential*> axioms;
  for (const Concept& sub : conceptsWithin(members)) {
    for (const Existential& axiom : axiomsOf(sub.iri).existentials) {
      if (sub.kind == Concept::Kind::Class ? axiom.filler == sub.iri : axiom.role.inverted() == sub.role()) {
        axioms.push_back(&axiom);
      }
    }
  }
  return successorsIn_.emplace(members, successorsOf(axioms)).first->second;
}

bool Hierarchy::isMember(const Successor& successor, const Concept& members) {
  const Concepts& within = conceptsWithin(members);
  return within.contains(Concept::having(successor.role.inverted())) ||
         within.contains({Concept::Kind::Class, successor.filler});
}

bool Hierarchy::hasTransitiveProperty() {
  if (!hasTransitive_) {
    hasTransitive_ = !version_.itemsMentioning(kAxioms, std::string(mention::kTransitive)).empty();
  }
  return *hasTransitive_;
}

const std::vector<std::string>& Hierarchy::allTerms() {
  if (allTerms_) {
    return *allTerms_;
  }
  std::map<std::string, TermAxioms> all;
  for (const base::Item& item : version_.itemsMentioning(kAxioms, std::string(mention::kTerm))) {
    base::checkpoint();
    addAxiomsOf(item, all[termOf(item)]);
  }
  std::vector<std::string> terms;
  std::ranges::transform(all, std::back_inserter(terms), [](const auto& entry) { return entry.first; });
  axioms_.merge(all);
  return allTerms_.emplace(std::move(terms));
}

}  // namespace coa::ontology
