#pragma once

#include <vector>

#include "relational/relation.h"
#include "rewrite/context.h"

// SPARQL's order of terms: https://www.w3.org/TR/sparql11-query/#modOrderBy.
namespace coa::rewrite {

// The SQL keys that sort by a term.
std::vector<sql::SortKey> sortKeys(const Term& term, bool descending, Context& context);

// MIN or MAX over a group. The term has no constant form.
Term extreme(const Term& term, bool greatest, Context& context);

}  // namespace coa::rewrite
