#include "pg/catalog/ontology_graph.h"

#include <cstdint>
#include <map>

#include "ontology/export.h"
#include "pg/catalog/invalidation.h"
#include "schema/quoting.h"

namespace coa::pg {
namespace {

OntologyGraph readOntologyGraph(const base::Version& version) {
  OntologyGraph graph;
  graph.description.iri = kOntologyGraph;
  graph.description.sql = "SELECT s, p, o, lang, shape FROM coa_runtime.ontology_triples(" +
                          schema::quoteString(version.info().namespaceName) + ")";
  if (version.info().number > 0) {
    rdf::readDocument(ontology::exportTurtle(version), "turtle", version.info().baseIri,
                      [&](const rdf::Quad& quad) { graph.triples.insert(rdf::StoredTriple::of(quad, "ontology")); });
  }

  std::map<int, std::pair<const rdf::StoredTriple*, std::set<std::string>>> shapes;
  for (const rdf::StoredTriple& triple : graph.triples) {
    auto& [example, predicates] = shapes[ontologyShapeId(triple)];
    example = &triple;
    predicates.insert(triple.predicate);
  }
  for (const auto& [id, shape] : shapes) {
    const auto& [example, predicates] = shape;
    graph.description.shapes.push_back(
        {id, example->subjectType == "blank", example->objectType, {predicates.begin(), predicates.end()}});
  }
  return graph;
}

}  // namespace

std::shared_ptr<const OntologyGraph> ontologyGraph(const base::Version& version) {
  // A query reads it once for each of its triple patterns.
  static std::tuple<std::uint64_t, std::string, std::int64_t> lastKey;
  static std::shared_ptr<const OntologyGraph> last;
  const std::tuple key(catalogEpoch(), version.info().namespaceName, version.info().number);
  if (key != lastKey) {
    last = std::make_shared<const OntologyGraph>(readOntologyGraph(version));
    lastKey = key;
  }
  return last;
}

// FNV-1a, less its sign.
int ontologyShapeId(const rdf::StoredTriple& triple) {
  std::uint32_t hash = 2166136261U;
  for (const char c : triple.subjectType + triple.objectType) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 16777619U;
  }
  return static_cast<int>(hash >> 1);
}

}  // namespace coa::pg
