#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

// The solutions of `first`, and all that come from moving their `end` along `edge` any number of times, each once.
// The edge leads from `middle` to `end`.
Branch closureOf(Branch first, Branch edge, sparql::Variable middle, sparql::Variable end, Context& context);

}  // namespace coa::rewrite
