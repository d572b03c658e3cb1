#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "rdf/reader.h"

// Imported ontologies, in the normal form of OWL 2 QL: https://www.w3.org/TR/owl2-profiles/#OWL_2_QL.
namespace coa::ontology {

// A property, read forwards or backwards.
struct Role {
  std::string iri;
  bool inverse = false;

  Role inverted() const { return {iri, !inverse}; }
  auto operator<=>(const Role&) const = default;
};

// A class, or all the subjects or objects of a property. A class that stands for a nested expression has a name that
// starts with "_:".
struct Concept {
  enum class Kind : std::uint8_t { Class, Subjects, Objects };
  Kind kind = Kind::Class;
  std::string iri;

  static Concept having(const Role& role) { return {role.inverse ? Kind::Objects : Kind::Subjects, role.iri}; }
  Role role() const { return {iri, kind == Kind::Objects}; }
  auto operator<=>(const Concept&) const = default;
};

// Each owner is related by the role to something, named or not.
struct Existential {
  Concept owner;
  Role role;
  std::string filler;  // The class of that something, if one is given.

  auto operator<=>(const Existential&) const = default;
};

// All the axioms that add to one class or property, so that reasoning only ever has to look downwards from a query.
struct TermAxioms {
  std::set<Concept> subConcepts;
  std::set<Role> subRoles;
  std::set<Existential> existentials;  // Those with the term as role or as filler.
  bool transitive = false;
  bool isClass = false;
  bool isProperty = false;
  std::set<rdf::Term> instances;
  std::set<std::pair<rdf::Term, rdf::Term>> pairs;  // The subjects and objects that the ontology itself gives it.
};

// What the catalog's views say of a term.
struct TermSummary {
  std::string label;
  std::string description;
  std::string domain;
  std::string range;
  std::set<std::string> superClasses;
  bool hasLiterals = false;
};

// An axiom that does not change answers as its author may expect.
struct Omission {
  unsigned line = 0;
  std::string axiom;
  std::string effect;
  std::string reason;
};

struct Ontology {
  std::string iri;
  std::vector<rdf::Quad> triples;
  std::map<std::string, TermAxioms> terms;
  std::map<std::string, TermSummary> summaries;
  std::vector<Omission> omissions;
};

// An ontology is stored as a small header, its triples, and an item for each term, which also mentions the term. The
// names of all three start with its IRI and a space.
namespace mention {
inline constexpr std::string_view kHeader = "<header>";
inline constexpr std::string_view kTriples = "<triples>";
inline constexpr std::string_view kTerm = "<term>";
inline constexpr std::string_view kTransitive = "<transitive>";
}  // namespace mention

// {"iri", "items", "omissions"}, for coa.import_ontology.
std::string toJson(const Ontology& ontology);
std::string termOf(const base::Item& item);
void addAxiomsOf(const base::Item& item, TermAxioms& axioms);
std::vector<rdf::Quad> triplesOf(const base::Item& item);

}  // namespace coa::ontology
