#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/error.h"
#include "ontology/hierarchy.h"

// Tree witnesses, after Kikot, Kontchakov and Zakharyaschev: the parts of a pattern that can match among the unnamed
// things that existential axioms hang below a named one.
namespace coa::rewrite {

// A triple pattern with a given class or property. Its ends are variables, or -1 for anything that must have a name.
struct Atom {
  std::string iri;
  bool isClass = false;
  int subject = -1;
  int object = -1;  // Also -1 for a class.
};

struct Witness {
  std::set<int> unnamed;  // Variables.
  // Wherever one of these has a member, the atoms with those variables match, with all their other ends at that member.
  ontology::Concepts owners;
};

base::Error tooManyWitnesses();

std::vector<Witness> witnessesOf(const std::vector<Atom>& atoms, ontology::Hierarchy& hierarchy);

}  // namespace coa::rewrite
