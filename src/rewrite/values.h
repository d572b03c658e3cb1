#pragma once

#include <optional>

#include "rewrite/context.h"

// The values that literals stand for, as SQL values. None of these can raise an error: an ill-typed literal is null.
namespace coa::rewrite {

std::string_view datatypeOf(rdf::ValueSpace space);

// A constant as this type, or a null pointer if the type cannot hold it.
ExprPtr constantAs(const Form& form, TypeKind kind, Constants& constants);
// Text in a lexical form of the datatype, as this type.
ExprPtr parsed(const ExprPtr& text, std::string_view datatype, TypeKind kind);

// Of a number, boolean, date or time, in the narrowest type that holds it.
ExprPtr valueOf(const Form& form, Constants& constants);
// The same literal in canonical form.
Form canonical(const Form& form, Constants& constants);
// A number in the type in which arithmetic of that space is done.
ExprPtr numberIn(rdf::ValueSpace space, const Form& form, Constants& constants);
// A date or time as a timestamp in UTC.
ExprPtr inUtc(const ExprPtr& moment);
// Text that sorts by code point.
ExprPtr sortable(const ExprPtr& text, const Context& context);

// https://www.w3.org/TR/sparql11-query/#ebv; null is an error.
ExprPtr effectiveBoolean(const Term& term, Constants& constants);
Term booleanTerm(ExprPtr value);

}  // namespace coa::rewrite
