#include "shacl/shapes_graph.h"

#include <algorithm>
#include <charconv>
#include <limits>
#include <tuple>

#include "base/cancellation.h"
#include "ontology/aliases.h"
#include "rdf/format.h"
#include "rdf/ntriples.h"
#include "rdf/stored_triple.h"
#include "rdf/xsd.h"
#include "schema/quoting.h"
#include "shacl/limits.h"
#include "text/nearest.h"
#include "text/trim.h"

namespace coa::shacl {
namespace {

// All that a shape may have, also where it doubles as a SPARQL constraint or a parameter.
const std::vector<std::string>& shapeProperties() {
  // clang-format off
  static const std::vector<std::string> kNames = {
      "and", "ask", "class", "closed", "datatype", "deactivated", "declare", "defaultValue", "description", "disjoint",
      "equals", "flags", "group", "hasValue", "ignoredProperties", "in", "labelTemplate", "languageIn", "lessThan",
      "lessThanOrEquals", "maxCount", "maxExclusive", "maxInclusive", "maxLength", "message", "minCount",
      "minExclusive", "minInclusive", "minLength", "name", "node", "nodeKind", "not", "optional", "or", "order", "path",
      "pattern", "prefixes", "property", "qualifiedMaxCount", "qualifiedMinCount", "qualifiedValueShape",
      "qualifiedValueShapesDisjoint", "select", "severity", "sparql", "target", "targetClass", "targetNode",
      "targetObjectsOf", "targetSubjectsOf", "uniqueLang", "xone"};
  // clang-format on
  return kNames;
}

// On the first line, so that the others keep their numbers.
std::string withStandardPrefixes(std::string_view turtle, const std::string& vocabulary) {
  std::string whole = "@prefix : <" + vocabulary + "> . ";
  for (const rdf::Prefix& prefix : rdf::kStandardPrefixes) {
    whole += "@prefix " + std::string(prefix.name) + ": <" + std::string(prefix.iri) + "> . ";
  }
  return whole += text::withoutByteOrderMark(turtle);
}

std::vector<Quad> readShapes(const ShapesDocument& document, const base::Version& version) {
  if (document.text.size() > limits::kShapesBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "shapes graph is too large")
        .withDetail("The limit is " + std::to_string(limits::kShapesBytes >> 20) + " MB.");
  }
  std::vector<Quad> triples;
  std::set<std::tuple<Term, Term, Term>> seen;
  const ontology::Aliases aliases(version);
  const auto add = [&](Quad quad) {
    quad.base = {};
    for (Term* term : {&quad.subject, &quad.object}) {
      term->text.insert(0, term->kind == rdf::TermKind::Blank ? "shape" : "");
      aliases.update(*term);
    }
    if (seen.emplace(quad.subject, quad.predicate, quad.object).second) {
      triples.push_back(std::move(quad));
    }
  };
  const bool isTurtle = rdf::formatNamed(document.format) == rdf::Format::Turtle;
  rdf::readDocument(
      isTurtle ? withStandardPrefixes(document.text, version.info().vocabularyIri()) : std::string(document.text),
      document.format, document.base, add);
  return triples;
}

}  // namespace

ShapesGraph::ShapesGraph(const ShapesDocument& document, const base::Version& version)
    : vocabulary_(version.info().vocabularyIri()), triples_(readShapes(document, version)), index_(triples_) {
  for (const Quad& triple : triples_) {
    base::checkpoint();
    if (triple.object.kind != rdf::TermKind::Literal) {
      byObject_[triple.object].push_back(&triple);
    }
  }
}

std::vector<const Quad*> ShapesGraph::all(const Term& subject, const Term& predicate) const {
  base::checkpoint();
  std::vector<const Quad*> found;
  std::ranges::copy_if(about(subject), std::back_inserter(found),
                       [&](const Quad* triple) { return triple->predicate == predicate; });
  return found;
}

std::vector<Term> ShapesGraph::objects(const Term& subject, const Term& predicate) const {
  std::vector<Term> found;
  std::ranges::transform(all(subject, predicate), std::back_inserter(found), &Quad::object);
  return found;
}

std::vector<Term> ShapesGraph::subjects(const Term& predicate, const Term& object) const {
  base::checkpoint();
  std::vector<Term> found;
  if (const auto entry = byObject_.find(object); entry != byObject_.end()) {
    for (const Quad* triple : entry->second) {
      if (triple->predicate == predicate) {
        found.push_back(triple->subject);
      }
    }
  }
  return found;
}

const Quad* ShapesGraph::only(const Term& subject, const Term& predicate) const {
  const std::vector<const Quad*> found = all(subject, predicate);
  if (found.size() > 1) {
    throw illFormed(*found[1], "may have only one value");
  }
  return found.empty() ? nullptr : found[0];
}

bool ShapesGraph::isTrue(const Term& subject, const Term& predicate) const {
  const Quad* triple = only(subject, predicate);
  if (triple != nullptr && triple->object.datatype != rdf::kXsdBoolean) {
    throw illFormed(*triple, "must be true or false");
  }
  // The specification names the term true, which "1"^^xsd:boolean is not.
  return triple != nullptr && triple->object.text == "true";
}

std::set<Term> ShapesGraph::instancesOf(const Term& type) const {
  std::set<Term> instances;
  std::set<Term> seen{type};
  for (std::vector<Term> open{type}; !open.empty();) {
    const Term next = std::move(open.back());
    open.pop_back();
    std::ranges::move(subjects(Term::iri(rdf::kType), next), std::inserter(instances, instances.end()));
    std::ranges::copy_if(subjects(rdfs("subClassOf"), next), std::back_inserter(open),
                         [&](const Term& subclass) { return seen.insert(subclass).second; });
  }
  return instances;
}

const Term& ShapesGraph::iri(const Quad& triple) const {
  if (triple.object.kind != rdf::TermKind::Iri) {
    throw illFormed(triple, "must be an IRI");
  }
  return triple.object;
}

const Term& ShapesGraph::shape(const Quad& triple) const {
  if (triple.object.kind == rdf::TermKind::Literal) {
    throw illFormed(triple, "must be an IRI or a blank node");
  }
  return triple.object;
}

const std::string& ShapesGraph::string(const Quad& triple) const {
  if (triple.object.datatype != rdf::kXsdString) {
    throw illFormed(triple, "must be a string");
  }
  return triple.object.text;
}

std::int64_t ShapesGraph::count(const Quad& triple) const {
  std::string_view digits = triple.object.text;
  if (rdf::valueSpaceOf(triple.object.datatype) != rdf::ValueSpace::Integer ||
      !rdf::isValidLexical(digits, triple.object.datatype) || digits.starts_with('-')) {
    throw illFormed(triple, "must be an integer that is not negative");
  }
  digits.remove_prefix(digits.starts_with('+') ? 1 : 0);
  // Nothing has more values than this, and one can still be added to it.
  constexpr std::int64_t kMost = std::numeric_limits<std::int64_t>::max() - 1;
  std::int64_t number = kMost;
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  return std::min(number, kMost);
}

std::vector<Term> ShapesGraph::list(const Quad& triple) const {
  const auto members = index_.members(triple.object);
  if (!members) {
    throw illFormed(triple, "must be a list");
  }
  std::vector<Term> terms;
  std::ranges::transform(*members, std::back_inserter(terms), [](const Term* member) { return *member; });
  return terms;
}

void ShapesGraph::checkProperties(const Term& shape) const {
  for (const Quad* triple : about(shape)) {
    if (!triple->predicate.text.starts_with(rdf::kSh)) {
      continue;
    }
    const std::string name = triple->predicate.text.substr(rdf::kSh.size());
    if (name == "rule" || name == "values" || name == "expression" || name == "js") {
      throw base::notSupported(placeOf(*triple)).withHint("coa runs SHACL Core and SHACL-SPARQL.");
    }
    if (std::ranges::find(shapeProperties(), name) == shapeProperties().end()) {
      throw illFormed(*triple, "is no property of a shape")
          .withHint("Did you mean sh:" + text::nearestNames(name, shapeProperties()).at(0) + "?");
    }
  }
}

base::Error ShapesGraph::illFormed(const Quad& triple, const std::string& problem) const {
  return base::Error(sqlstate::kInvalidObjectDefinition, "ill-formed shape: " + placeOf(triple) + " " + problem)
      .withDetail("It is in: " + index_.spell(triple));
}

std::string ShapesGraph::placeOf(const Quad& triple) const {
  return spell(triple.predicate) + " at line " + std::to_string(triple.line);
}

std::string ShapesGraph::spell(const Term& term) const {
  if (term.kind == rdf::TermKind::Blank) {
    return "_:" + term.text;
  }
  if (term.kind == rdf::TermKind::Literal) {
    return rdf::hasBareForm(term) ? term.text : '"' + term.text + '"';
  }
  if (term.text.starts_with(vocabulary_)) {
    return ":" + term.text.substr(vocabulary_.size());
  }
  const std::string name = ontology::standardName(term);
  return name.empty() ? "<" + term.text + ">" : name;
}

base::StoredGraph ShapesGraph::asStoredGraph() const {
  std::map<std::pair<std::string, std::string>, std::pair<int, std::set<std::string>>> shapes;
  std::string rows;
  for (const Quad& quad : triples_) {
    base::checkpoint();
    const auto triple = rdf::StoredTriple::of(quad, "");
    const int nextId = static_cast<int>(shapes.size());
    auto& [id, predicates] =
        shapes.try_emplace({triple.subjectType, triple.objectType}, nextId, std::set<std::string>()).first->second;
    predicates.insert(triple.predicate);
    rows += rows.empty() ? "(" : ", (";
    for (const std::string* cell : {&triple.subject, &triple.predicate, &triple.object, &triple.language}) {
      rows += schema::quoteString(*cell) + ", ";
    }
    rows += std::to_string(id) + ")";
  }
  base::StoredGraph graph{.iri = std::string(kShapesGraph),
                          .sql = "SELECT * FROM (VALUES " + rows + ") AS shapes(s, p, o, lang, shape)"};
  for (const auto& [types, shape] : shapes) {
    graph.shapes.push_back(
        {shape.first, types.first == "blank", types.second, {shape.second.begin(), shape.second.end()}});
  }
  return graph;
}

}  // namespace coa::shacl
