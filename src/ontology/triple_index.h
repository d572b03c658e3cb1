#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/reader.h"

namespace coa::ontology {

// "owl:Class" for a term of the standard vocabularies, and nothing for any other.
std::string standardName(const rdf::Term& term);

// The triples of a document by their subject. It borrows them. Predicates and types go by their standard names.
class TripleIndex {
 public:
  explicit TripleIndex(const std::vector<rdf::Quad>& triples);

  const std::vector<const rdf::Quad*>& about(const rdf::Term& subject) const;
  // The first, or null.
  const rdf::Term* object(const rdf::Term& subject, std::string_view predicate) const;
  std::size_t usesAsObject(const rdf::Term& blankNode) const;
  // Nothing for a list that is broken or circular.
  std::optional<std::vector<const rdf::Term*>> members(const rdf::Term& list) const;
  // Turtle for people to read, cut short where it is long.
  std::string spell(const rdf::Quad& triple) const;

 private:
  void spellTerm(const rdf::Term& term, int depth, std::string& text) const;

  std::map<rdf::Term, std::vector<const rdf::Quad*>> bySubject_;
  std::map<std::pair<rdf::Term, std::string>, const rdf::Term*> firstObjects_;
  std::map<std::string, std::size_t> uses_;
};

}  // namespace coa::ontology
