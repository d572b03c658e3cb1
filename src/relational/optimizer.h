#pragma once

#include "relational/relation.h"

namespace coa::relational {

// Raises the refusal of any scan. It comes before optimize(), so that removing a table never removes its check.
void raiseRefusals(const RelationPtr& select);

// The same rows from the plainest tree that the tables' facts allow.
RelationPtr optimize(const RelationPtr& select, ColumnIds& ids);

}  // namespace coa::relational
