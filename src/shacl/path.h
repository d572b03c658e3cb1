#pragma once

#include <optional>
#include <string>

#include "shacl/shapes_graph.h"
#include "sparql/algebra.h"

namespace coa::shacl {

using sparql::Path;

// From a triple with sh:path.
Path readPath(const Quad& triple, const ShapesGraph& graph);
inline Path linkPath(const Term& iri) { return {Path::Kind::Link, iri.text, {}}; }

// Whether it leads from every node to that node itself.
bool mayStay(const Path& path);
// The same path without that, so that it starts only at nodes which have a triple.
Path moving(const Path& path);
// One triple, either way.
bool isOneStep(const Path& path);

// A property as its IRI, and any other path as SPARQL writes it.
std::string pathText(const Path& path);
std::string pathTurtle(const Path& path);

}  // namespace coa::shacl
