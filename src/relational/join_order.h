#pragma once

#include <vector>

#include "relational/relation.h"

namespace coa::relational {

struct JoinStep {
  RelationPtr input;
  Exprs on;
};

struct InnerJoins {
  std::vector<JoinStep> steps;
  Exprs where;  // The conditions that join nothing.
};

// A block's inner inputs as a chain of JOINs, each tied to one before it where possible. This is for the reader, and
// for the planner past join_collapse_limit, where it keeps the written order.
InnerJoins arrangeJoins(const Select& select);

}  // namespace coa::relational
