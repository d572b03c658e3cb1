#pragma once

#include <string>

#include "base/version.h"

namespace coa::mapping {

// The version's triples maps as standard R2RML in Turtle.
std::string exportTurtle(const base::Version& version);

}  // namespace coa::mapping
