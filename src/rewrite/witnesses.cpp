#include "rewrite/witnesses.h"

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "base/limits.h"

namespace coa::rewrite {
namespace {

using ontology::Concept;
using ontology::Concepts;
using ontology::Role;
using ontology::Successor;

// An atom as seen from one of its ends.
struct Incidence {
  std::optional<Role> role;  // Leads to the other end. None for a class.
  Concept members;           // What the atom says of this end.
  int other = -1;
};

// The steps down from a named thing. None is that thing itself.
using Place = std::vector<const Successor*>;
using Placement = std::map<int, Place>;

bool isSamePlace(const Place& left, const Place& right) {
  return std::ranges::equal(left, right, [](const Successor* first, const Successor* second) {
    return first->role == second->role && first->filler == second->filler;
  });
}

class WitnessFinder {
 public:
  WitnessFinder(const std::vector<Atom>& atoms, ontology::Hierarchy& hierarchy) : hierarchy_(hierarchy) {
    for (const Atom& atom : atoms) {
      if (atom.isClass) {
        incidences_[atom.subject].push_back({std::nullopt, {Concept::Kind::Class, atom.iri}});
      } else {
        incidences_[atom.subject].push_back({Role{atom.iri}, {Concept::Kind::Subjects, atom.iri}, atom.object});
        incidences_[atom.object].push_back({Role{atom.iri, true}, {Concept::Kind::Objects, atom.iri}, atom.subject});
      }
    }
    incidences_.erase(-1);
  }

  std::vector<Witness> find() && {
    for (const auto& [variable, incidences] : incidences_) {
      for (const Successor& top : hierarchy_.successorsIn(incidences[0].members)) {
        tryAt(variable, {&top}, {}, top);
      }
    }
    std::vector<Witness> witnesses;
    witnesses.reserve(owners_.size());
    for (auto& [unnamed, owners] : owners_) {
      witnesses.push_back({unnamed, isRooted(unnamed) ? std::move(owners) : withAncestors(std::move(owners))});
    }
    return witnesses;
  }

 private:
  // The variables whose atoms are still to be checked, each with the next of them.
  using Agenda = std::vector<std::pair<int, std::size_t>>;

  // The placement is changed and put back, since a copy for each try would cost the square of the pattern's length.
  void tryAt(int variable, const Place& place, Agenda agenda, const Successor& top) {
    placement_[variable] = place;
    if (!place.empty()) {
      unnamed_.insert(variable);
      agenda.emplace_back(variable, 0);
    }
    extend(std::move(agenda), top);
    placement_.erase(variable);
    unnamed_.erase(variable);
  }

  void extend(Agenda agenda, const Successor& top) {
    while (!agenda.empty()) {
      countStep();
      const auto [variable, next] = agenda.back();
      if (++agenda.back().second == incidences_.at(variable).size()) {
        agenda.pop_back();
      }
      const Incidence& incidence = incidences_.at(variable)[next];
      const Place& place = placement_.at(variable);
      if (!hierarchy_.isMember(*place.back(), incidence.members)) {
        return;
      }
      if (!incidence.role) {
        continue;
      }
      const std::vector<Place> places = neighboursOf(place, *incidence.role);
      if (const auto placed = placement_.find(incidence.other); placed != placement_.end()) {
        if (std::ranges::none_of(places, [&](const Place& each) { return isSamePlace(each, placed->second); })) {
          return;
        }
        continue;
      }
      for (const Place& each : places) {
        tryAt(incidence.other, each, agenda, top);
      }
      return;
    }
    owners_[unnamed_].insert(top.owners.begin(), top.owners.end());
  }

  std::vector<Place> neighboursOf(const Place& place, const Role& role) {
    std::vector<Place> places;
    const Successor& here = *place.back();
    if (hierarchy_.rolesWithin(role).contains(here.role.inverted())) {
      places.emplace_back(place.begin(), place.end() - 1);
    }
    for (const Successor& below : hierarchy_.successorsAlong(role)) {
      if (std::ranges::any_of(below.owners, [&](const Concept& owner) { return hierarchy_.isMember(here, owner); })) {
        places.emplace_back(place).push_back(&below);
      }
    }
    return places;
  }

  bool isRooted(const std::set<int>& unnamed) const {
    return std::ranges::any_of(unnamed, [&](int variable) {
      return std::ranges::any_of(incidences_.at(variable), [&](const Incidence& incidence) {
        return incidence.role && !unnamed.contains(incidence.other);
      });
    });
  }

  // A part with no named end may match at any depth.
  Concepts withAncestors(Concepts owners) {
    for (std::vector<Concept> open(owners.begin(), owners.end()); !open.empty();) {
      base::checkpoint();
      const Concept next = std::move(open.back());
      open.pop_back();
      for (const Successor& successor : hierarchy_.successorsIn(next)) {
        std::ranges::copy_if(successor.owners, std::back_inserter(open),
                             [&](const Concept& owner) { return owners.insert(owner).second; });
      }
    }
    return owners;
  }

  void countStep() {
    base::checkpoint();
    if (++steps_ > limits::kWitnessSteps) {
      throw tooManyWitnesses();
    }
  }

  ontology::Hierarchy& hierarchy_;
  std::map<int, std::vector<Incidence>> incidences_;
  Placement placement_{{-1, {}}};
  std::set<int> unnamed_;  // The variables that are placed below a named thing.
  std::map<std::set<int>, Concepts> owners_;
  std::size_t steps_ = 0;
};

}  // namespace

base::Error tooManyWitnesses() {
  return base::Error(sqlstate::kStatementTooComplex, "pattern has too many ways to match unnamed things")
      .withHint("Select more of its variables: those stand for named things only.");
}

std::vector<Witness> witnessesOf(const std::vector<Atom>& atoms, ontology::Hierarchy& hierarchy) {
  return WitnessFinder(atoms, hierarchy).find();
}

}  // namespace coa::rewrite
