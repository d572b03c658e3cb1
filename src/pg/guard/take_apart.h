#pragma once

#include <optional>

#include "mapping/sql_query.h"
#include "pg/guard/guard.h"

namespace coa::pg {

// All but the text of a query that only joins, filters and computes. Nothing for any other.
std::optional<mapping::SqlQuery> takeApart(Query& query);

}  // namespace coa::pg
