#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "ontology/axioms.h"

namespace coa::ontology {

using Concepts = std::set<Concept>;

// The unnamed thing that existential axioms give to each member of some concepts.
struct Successor {
  Role role;
  std::string filler;
  Concepts owners;
};

using Successors = std::vector<Successor>;

// What follows from all the imported ontologies of a version together. It reads a term's axioms when first asked.
class Hierarchy {
 public:
  explicit Hierarchy(const base::Version& version) : version_(version) {}

  static bool existsIn(const base::Version& version);

  // Ask this first of a name from a query: the other results are kept, and misspelt names would fill the memory.
  bool knows(const std::string& iri) { return &axiomsOf(iri) != &noAxioms_; }
  const TermAxioms& axiomsOf(const std::string& iri);
  // These two include what they are given.
  const std::set<Role>& rolesWithin(const Role& role);
  const Concepts& conceptsWithin(const Concept& members);
  // The transitive roles within one, less those that another of them includes.
  std::vector<Role> transitiveWithin(const Role& role);

  // The successors that are reached along a role, and those that are members of a concept.
  const Successors& successorsAlong(const Role& role);
  const Successors& successorsIn(const Concept& members);
  bool isMember(const Successor& successor, const Concept& members);

  bool hasTransitiveProperty();
  const std::vector<std::string>& allTerms();

 private:
  const base::Version& version_;
  std::map<std::string, TermAxioms> axioms_;
  std::set<std::string> unknown_;
  TermAxioms noAxioms_;
  std::map<Role, std::set<Role>> roles_;
  std::map<Concept, Concepts> concepts_;
  std::map<Role, Successors> successorsAlong_;
  std::map<Concept, Successors> successorsIn_;
  std::optional<bool> hasTransitive_;
  std::optional<std::vector<std::string>> allTerms_;
};

}  // namespace coa::ontology
