#pragma once

#include <string>

#include "base/version.h"

namespace coa::ontology {

// The version's classes and properties in OWL, its shapes in SHACL and its imported ontologies, as one Turtle document.
std::string exportTurtle(const base::Version& version);

}  // namespace coa::ontology
