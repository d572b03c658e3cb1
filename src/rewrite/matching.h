#pragma once

#include "rewrite/term.h"

// When two terms are the same term.
namespace coa::rewrite {

// False only when they never are.
bool mayMatch(const Outline& left, const Outline& right, Constants& constants);
bool mayMatch(const Form& left, const Form& right, Constants& constants);

// Numbers the forms so that two with different numbers never match. All literals get one number.
std::vector<int> overlapGroups(const std::vector<const Form*>& forms, Constants& constants);

// A string parameter as the IRI or time that it is compared with. Any other form is unchanged.
Form adapted(const Form& form, const Form& other);

// The server's "=" between two columns, as a join condition means it.
ExprPtr columnsEqual(const ExprPtr& left, const ExprPtr& right);

// True where both are bound to the same term; elsewhere false or null.
ExprPtr matches(const Form& left, const Form& right, Constants& constants);
ExprPtr matches(const Term& left, const Term& right, Constants& constants);
// Also true where either is unbound.
ExprPtr compatible(const Term& left, const Term& right, Constants& constants);

}  // namespace coa::rewrite
