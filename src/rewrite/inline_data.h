#pragma once

#include "rewrite/solutions.h"

// VALUES, and other rows that stand in the SQL itself.
namespace coa::rewrite {

using TermInCell = std::function<Term(std::size_t row, std::size_t column)>;
// There must be a row.
Branch tableOfTerms(const std::vector<sparql::Variable>& variables, std::size_t rows, const TermInCell& termIn,
                    Context& context);

Solutions translateValues(const sparql::Values& values, Context& context);
// The same as joining with translateValues(), but a plain list becomes IN on the columns themselves.
Solutions joinValues(Solutions solutions, const sparql::Values& values, Context& context);
void addWanted(Scope& scope, const sparql::Values& values, Context& context);

}  // namespace coa::rewrite
