#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "base/version.h"
#include "ontology/triple_index.h"

namespace coa::shacl {

using rdf::Quad;
using rdf::Term;

inline Term sh(std::string_view name) { return Term::iri(std::string(rdf::kSh) + std::string(name)); }
inline Term rdfs(std::string_view name) { return Term::iri(std::string(rdf::kRdfs) + std::string(name)); }

// The name under which a SPARQL constraint reads the shapes, as $shapesGraph.
inline constexpr std::string_view kShapesGraph = "urn:coa:shapes";

struct ShapesDocument {
  std::string_view text;
  std::string_view format;
  std::string_view base;
};

// A shapes graph. What reads a value from it also checks that the value is well-formed.
class ShapesGraph {
 public:
  // In Turtle, the prefixes that a query need not declare need no declaration either.
  ShapesGraph(const ShapesDocument& document, const base::Version& version);
  ShapesGraph(const ShapesGraph&) = delete;
  ShapesGraph& operator=(const ShapesGraph&) = delete;

  const std::vector<Quad>& triples() const { return triples_; }
  const std::vector<const Quad*>& about(const Term& subject) const { return index_.about(subject); }
  std::vector<const Quad*> all(const Term& subject, const Term& predicate) const;
  std::vector<Term> objects(const Term& subject, const Term& predicate) const;
  std::vector<Term> subjects(const Term& predicate, const Term& object) const;
  // Null without one. Several are an error.
  const Quad* only(const Term& subject, const Term& predicate) const;
  bool isTrue(const Term& subject, const Term& predicate) const;
  // Those of its subclasses too.
  std::set<Term> instancesOf(const Term& type) const;

  // The object of a triple, which must be of that kind.
  const Term& iri(const Quad& triple) const;
  const Term& shape(const Quad& triple) const;
  const std::string& string(const Quad& triple) const;
  std::int64_t count(const Quad& triple) const;
  std::vector<Term> list(const Quad& triple) const;

  // Raises for a property in the SHACL namespace that would otherwise be passed over, such as sh:mincount.
  void checkProperties(const Term& shape) const;
  base::Error illFormed(const Quad& triple, const std::string& problem) const;
  // "sh:minCount at line 3".
  std::string placeOf(const Quad& triple) const;
  // With a prefix where it has one.
  std::string spell(const Term& term) const;

  base::StoredGraph asStoredGraph() const;

 private:
  std::string vocabulary_;
  std::vector<Quad> triples_;
  ontology::TripleIndex index_;
  std::map<Term, std::vector<const Quad*>> byObject_;
};

}  // namespace coa::shacl
