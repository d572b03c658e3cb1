#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ontology/axioms.h"
#include "ontology/triple_index.h"

namespace coa::ontology {

inline constexpr std::string_view kOnlyConstrains = "It only constrains the data, and coa does not check it.";

// How much of one axiom was taken.
struct Outcome {
  bool honoured = false;  // Some of it.
  std::set<std::string_view> reasons;
};

// Brings inclusions between OWL's class and property expressions into normal form, and adds them to an ontology.
class Inclusions {
 public:
  Inclusions(const TripleIndex& index, const std::set<rdf::Term>& datatypes, Ontology& ontology)
      : index_(index), datatypes_(datatypes), ontology_(ontology) {}

  void addClasses(const rdf::Term& sub, const rdf::Term& super);
  // The subjects of a role are in a class.
  void addDomain(const Role& role, const rdf::Term& super) { addBelow(Concept::having(role), super); }
  void addRoles(const Role& sub, const Role& super);
  void addTransitive(const Role& role);

  // These report why, when they give nothing.
  std::optional<Role> roleOf(const rdf::Term& expression);
  std::vector<const rdf::Term*> membersOf(const rdf::Term& list);

  bool isDatatype(const rdf::Term& term) const;
  void refuse(std::string_view reason) { outcome_.reasons.insert(reason); }
  // Of all that was added since the last call.
  Outcome takeOutcome() { return std::exchange(outcome_, {}); }

 private:
  using Pending = std::vector<std::pair<Concept, const rdf::Term*>>;

  std::vector<Concept> conceptsWithin(const rdf::Term& expression);
  std::optional<Concept> restrictionWithin(const rdf::Term& restriction);
  void addBelow(const Concept& sub, const rdf::Term& expression);
  void addBelowNamed(const Concept& sub, const rdf::Term& named);
  void addBelowRestriction(const Concept& sub, const rdf::Term& restriction, Pending& pending);
  std::string fillerOf(const rdf::Term* expression, Pending& pending);

  const TripleIndex& index_;
  const std::set<rdf::Term>& datatypes_;
  Ontology& ontology_;
  Outcome outcome_;
  std::set<std::string> namedExpressions_;
};

}  // namespace coa::ontology
