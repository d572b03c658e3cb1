#pragma once

#include "rewrite/term.h"

namespace coa::rewrite {

// Several terms as the same forms over different values, so that they can share columns.
struct Unified {
  std::vector<Form> forms;  // With null values of the right types.
  std::vector<Exprs> rows;  // For each term, the values of all the forms in turn.
};

Unified unify(const std::vector<Term>& terms, Constants& constants);
// The forms with the values of one row.
std::vector<Form> withValues(std::vector<Form> forms, const Exprs& row);

// One term from forms of which at most one applies in a row.
Term combine(std::vector<Form> forms, Constants& constants);
// The first where it is bound, else the second.
Term firstBound(const Term& first, const Term& second, Constants& constants);

}  // namespace coa::rewrite
