#pragma once

#include "ask/database.h"
#include "pg/guard/guard.h"

namespace coa::pg {

// The tables, columns, constants, joins and clocks of a checked SELECT, with their places in its text. For use inside
// its sandbox.
ask::SqlParts partsOf(const CheckedSql& checked);

}  // namespace coa::pg
