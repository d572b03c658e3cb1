#pragma once

#include "rewrite/solutions.h"

// VALUES.
namespace coa::rewrite {

Solutions translateValues(const sparql::Values& values, Context& context);
// The same as joining with translateValues(), but a plain list becomes IN on the columns themselves.
Solutions joinValues(Solutions solutions, const sparql::Values& values, Context& context);
void addWanted(Scope& scope, const sparql::Values& values, Context& context);

}  // namespace coa::rewrite
