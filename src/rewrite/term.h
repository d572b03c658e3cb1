#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "mapping/template.h"
#include "rdf/term.h"
#include "rdf/xsd.h"
#include "relational/expr.h"
#include "rewrite/constants.h"

// RDF terms stay symbolic until the last block, so that joins, DISTINCT and GROUP BY work on the columns themselves.
namespace coa::rewrite {

namespace sql = relational;
using relational::ExprPtr;
using relational::Exprs;
using schema::Type;
using schema::TypeKind;

// What is known of a term without looking at any table.
struct Outline {
  rdf::TermKind kind = rdf::TermKind::Literal;
  std::shared_ptr<const mapping::Template> pattern;  // Invertible. Its values are the form's.
  std::vector<int> slots;                            // If any: it is one of these constants.
};

// One way to make a term from SQL values, such that equal values are exactly equal terms. The values are those of the
// template; or the term's own, natively typed or as text, and then the language tag if that varies. A form without
// values is a constant. In a row where the form does not apply, all its values are null.
struct Form : Outline {
  std::string datatype;
  std::string language;
  Exprs values;
  std::optional<Type> columnType;  // Of a column that has to be compared as text.
  std::string base;                // What stands before an IRI from a column, where that is not absolute.
  bool untyped = false;            // A string parameter: it reads as an IRI or a time where it meets one.

  bool isConstant() const { return values.empty(); }
  int slot() const { return slots.front(); }
  rdf::ValueSpace space() const {
    return kind == rdf::TermKind::Literal ? rdf::valueSpaceOf(datatype) : rdf::ValueSpace::Other;
  }
  bool isNumber() const { return space() >= rdf::ValueSpace::Integer && space() <= rdf::ValueSpace::Double; }
  bool isString() const { return space() == rdf::ValueSpace::String || space() == rdf::ValueSpace::LangString; }
  bool mayBeIri() const { return kind == rdf::TermKind::Iri || untyped; }
  bool isMoment() const { return space() == rdf::ValueSpace::DateTime || space() == rdf::ValueSpace::Date; }
};

// A variable's or expression's value. At most one form applies in a row, and no two can give the same term. Where
// none applies it is unbound, or an error. A constant form is always alone and certain.
struct Term {
  std::vector<Form> forms;
  bool certain = false;  // Bound in every row.
};

Form constantForm(int slot, const Constants& constants);
// A constant that is not the query's own.
Form fixedForm(const rdf::Term& term, Constants& constants);
inline Form iriForm(std::string_view iri, Constants& constants) { return fixedForm(rdf::Term::iri(iri), constants); }
Form literalForm(ExprPtr value, std::string_view datatype);
Form textForm(rdf::TermKind kind, ExprPtr text);
Term certainTerm(Form form);
Term computedTerm(Form form);

// Never null.
ExprPtr isBound(const Term& term);
ExprPtr applies(const Form& form, const Term& term);

// The same form, with a constant turned into a SQL value.
Form materialized(const Form& form, Constants& constants);
// The form where the condition is true, and nothing elsewhere.
Form guarded(const Form& form, const ExprPtr& condition, Constants& constants);

// A call of one of the functions in schema coa_runtime.
ExprPtr runtime(const std::string& name, Exprs arguments, Type type, sql::Traits traits = {});
ExprPtr concatenate(const ExprPtr& left, const ExprPtr& right);

// The canonical lexical form of a SQL value.
ExprPtr lexicalOf(const ExprPtr& value);
// The IRI, blank node label or lexical form.
ExprPtr textOf(const Form& form, Constants& constants);
ExprPtr fillTemplate(const mapping::Template& pattern, const Exprs& values, bool percentEncoded);
// Empty for a literal without one.
ExprPtr languageOf(const Form& form);

}  // namespace coa::rewrite
