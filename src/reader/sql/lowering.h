#pragma once

#include <vector>

#include "reader/sql/block.h"

namespace coa::reader {

struct Lowered {
  relational::RelationPtr select;
  std::vector<Term> columns;  // What each output is.
};

// Throws Inexpressible, and 42501 for what the caller may not read.
Lowered lower(Statement& statement, const Query& query);

bool usesMetrics(const Query& query);

}  // namespace coa::reader
