#pragma once

#include "relational/relation.h"

namespace coa::relational {

// The same rows from the plainest tree that the tables' facts allow. First raises the refusal of any scan, so that
// removing a table never removes its check.
RelationPtr optimize(const RelationPtr& select);

}  // namespace coa::relational
