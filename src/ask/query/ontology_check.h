#pragma once

#include "ask/query/checked_query.h"

namespace coa::ask {

// SPARQL that misuses a term is no error: it just finds nothing, or counts 0. This throws BadQuery for an unknown term,
// a property outside its domain or range, and a link that is followed backwards. Its messages name only what the
// caller may read. It fills in the query's constants and tables.
void checkAgainstOntology(CheckedQuery& query, const Session& session, bool clockIsSet);

}  // namespace coa::ask
