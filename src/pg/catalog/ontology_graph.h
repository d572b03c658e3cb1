#pragma once

#include <memory>
#include <set>
#include <string_view>

#include "base/version.h"
#include "rdf/stored_triple.h"

namespace coa::pg {

inline constexpr std::string_view kOntologyGraph = "urn:coa:ontology";

// What export_ontology gives for a version, as a graph that queries can read.
struct OntologyGraph {
  base::StoredGraph description;
  std::set<rdf::StoredTriple> triples;
};

std::shared_ptr<const OntologyGraph> ontologyGraph(const base::Version& version);

// The same in every version, since SQL saved in a view goes on reading the current one.
int ontologyShapeId(const rdf::StoredTriple& triple);

}  // namespace coa::pg
