#pragma once

#include <vector>

#include "pg/bridge/server.h"
#include "rewrite/compiler.h"

namespace coa::pg {

// Adds the values of a jsonb object to the query's constants, and their types to its shape.
std::vector<rewrite::Parameter> addParameters(Datum params, sparql::Query& query);

}  // namespace coa::pg
