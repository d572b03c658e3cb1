#pragma once

#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// The slots of the constants in expressions and VALUES.
std::vector<int> constantsOutsideTriples(const Query& query);

}  // namespace coa::sparql
