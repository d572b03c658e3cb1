#pragma once

#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// The slots of the constants that are matched against this dataset: not those of a template, nor those sent elsewhere.
struct ConstantUses {
  std::vector<int> inTriples;
  std::vector<int> asValues;  // In expressions and VALUES.
};

ConstantUses constantUsesOf(const Query& query);

}  // namespace coa::sparql
