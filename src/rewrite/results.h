#pragma once

#include "rewrite/compiler.h"
#include "rewrite/context.h"

namespace coa::rewrite {

// The SQL values that show a term to the user. `position` is its place among the results.
Exprs resultValues(const Term& term, const Request& request, std::size_t position, Constants& constants);

}  // namespace coa::rewrite
