#pragma once

#include "rewrite/solutions.h"

namespace coa::rewrite {

// Groups on the values behind the keys, so that no IRI is built for a row. Branches that can share no group are
// grouped apart.
Solutions translateGroup(const sparql::Group& group, Solutions input, const Scope& scope, Context& context);

}  // namespace coa::rewrite
