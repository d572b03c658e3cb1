#pragma once

#include <string>

#include "base/version.h"

namespace coa::ontology {

// The version's classes and properties in OWL, and its shapes in SHACL, as one Turtle document.
std::string exportTurtle(const base::Version& version);

}  // namespace coa::ontology
