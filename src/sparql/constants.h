#pragma once

#include <string>
#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// The slots of the constants that are matched against this dataset: not those of a template, nor those sent elsewhere.
struct ConstantUses {
  std::vector<int> inTriples;
  std::vector<int> asValues;  // In expressions and VALUES.

  std::vector<Node> predicates;
  std::vector<std::string> pathLinks;  // Not those that a path steers clear of.
  std::vector<Node> graphs;
  std::vector<Variable> bound;  // Those to which some pattern gives a value.
};

ConstantUses constantUsesOf(const Query& query);

}  // namespace coa::sparql
