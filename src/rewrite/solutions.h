#pragma once

#include <optional>
#include <set>
#include <vector>

#include "rewrite/context.h"

namespace coa::rewrite {

// Solutions that come from one block, which is still open to more tables and conditions.
struct Branch {
  sql::Select block;
  Terms terms;

  // False when that leaves no rows.
  bool restrict(const ExprPtr& condition);
};

// The solutions of all the branches. They stay apart for as long as they can, because a branch knows the templates
// of its variables, and two that disagree need no join.
using Solutions = std::vector<Branch>;

void checkBranchCount(std::size_t count);

Exprs valuesOf(const Terms& terms);

// Adds the terms' values to the block's outputs, and returns the terms as seen from outside.
Terms expose(const Terms& terms, sql::Select& block, Context& context);
// Adds a field for each value of the forms, and reads the forms from those.
void readFromFields(std::vector<Form>& forms, const std::string& name, std::vector<sql::Field>& fields,
                    Context& context);
// The branch's block as the only input of a new one.
Branch close(Branch branch, Context& context);
Branch unite(Solutions solutions, Context& context, bool uniqueRows = false);
// Splits the branches into groups such that solutions from two groups always differ in one of the variables.
std::vector<Solutions> overlappingGroups(Solutions solutions, const std::set<int>& variables, Context& context);
Solutions withoutDuplicates(Solutions solutions, Context& context);

// The condition under which two solutions agree on the variables they share.
ExprPtr compatible(const Terms& left, const Terms& right, Context& context);
// Those of the branches that can agree with the terms.
Solutions compatibleBranches(const Terms& terms, const Solutions& solutions, Context& context);
// The union of two solutions that agree.
void merge(Terms& into, const Terms& other, Context& context);
// Where duplicates will be removed anyway, a union that has to be closed loses its own first.
Solutions join(Solutions left, Solutions right, Context& context, bool asSets = false);
void forget(Solutions& solutions, sparql::Variable variable);

// Narrows a scope to what can join with these solutions.
void addWanted(Scope& scope, const Solutions& solutions);

}  // namespace coa::rewrite
