#pragma once

#include <optional>
#include <string>

#include "rewrite/context.h"

// What stands at one place of a triple pattern.
namespace coa::rewrite {

// -1 for a constant.
int variableAt(const sparql::Node& node);
// The term of a constant or a parameter.
std::optional<Term> givenTerm(const sparql::Node& node, const Context& context);
// That, or else the term that a variable has.
Term termAt(const sparql::Node& node, const Terms& terms, const Context& context);
// The IRI of a constant or a parameter, which ties the plan to it. Null for anything else.
const std::string* iriAt(const sparql::Node& node, Context& context);

}  // namespace coa::rewrite
