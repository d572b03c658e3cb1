#pragma once

#include <string_view>

#include "ontology/axioms.h"

namespace coa::ontology {

// Reads OWL or RDFS from its triples. Unless an IRI is given, the ontology has the one that it declares, or else one
// made from its triples.
Ontology readOntology(std::string_view document, std::string_view format, std::string_view base, std::string_view iri);

}  // namespace coa::ontology
