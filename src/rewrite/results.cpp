#include "rewrite/results.h"

#include <algorithm>

#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

ExprPtr shownText(const Form& form, Constants& constants) {
  const ExprPtr text = textOf(form, constants);
  return form.kind == rdf::TermKind::Blank ? concatenate(sql::textLiteral("_:"), text) : text;
}

bool hasValue(const Form& form) {
  return form.isNumber() || form.isMoment() || form.space() == rdf::ValueSpace::Boolean ||
         form.space() == rdf::ValueSpace::Time;
}

ExprPtr naturalValue(const Form& form, Constants& constants) {
  if (form.kind != rdf::TermKind::Literal || form.isConstant()) {
    return hasValue(form) ? valueOf(form, constants) : shownText(form, constants);
  }
  const ExprPtr& value = form.values[0];
  if (form.columnType && !(form.columnType->detail && form.columnType->detail->looseEquality)) {
    return sql::cast(value, *form.columnType);
  }
  if (value->type.kind == TypeKind::Text && hasValue(form)) {
    return valueOf(form, constants);
  }
  return value->type.kind == TypeKind::Char ? lexicalOf(value) : value;
}

// The type that holds all of a term's values.
Type commonType(const Term& term, Constants& constants) {
  if (term.forms.size() == 1) {
    return naturalValue(term.forms[0], constants)->type;
  }
  const auto isExact = [](const Form& form) { return form.space() <= rdf::ValueSpace::Decimal; };
  if (term.forms.empty() || !std::ranges::all_of(term.forms, &Form::isNumber)) {
    return TypeKind::Text;
  }
  return std::ranges::all_of(term.forms, isExact) ? TypeKind::Numeric : TypeKind::Double;
}

ExprPtr valueAs(const Form& form, const Type& type, Constants& constants) {
  if (type.kind == TypeKind::Text) {
    return shownText(form, constants);
  }
  const ExprPtr value = naturalValue(form, constants);
  // The server has no cast between an enum or UUID and most types, but reads any type from text.
  const bool throughText =
      value->type != type && (value->type.kind == TypeKind::Enum || value->type.kind == TypeKind::Uuid);
  return sql::cast(throughText ? lexicalOf(value) : value, type);
}

ExprPtr tagOf(const Form& form) {
  if (form.kind != rdf::TermKind::Literal) {
    return sql::textLiteral(form.kind == rdf::TermKind::Iri ? "<" : "_");
  }
  return form.datatype == rdf::kLangString ? concatenate(sql::textLiteral("@"), languageOf(form))
                                           : sql::textLiteral(form.datatype);
}

Exprs termValues(const Term& term, Constants& constants) {
  Exprs texts{sql::null(TypeKind::Text)};
  Exprs tags = texts;
  for (const Form& form : term.forms) {
    texts.push_back(textOf(form, constants));
    tags.push_back(&form == &term.forms.back() ? tagOf(form) : sql::when(applies(form, term), tagOf(form)));
  }
  return {sql::coalesce(texts), sql::coalesce(tags)};
}

Exprs jsonValues(const Term& term, Constants& constants) {
  Exprs values;
  Exprs texts;
  for (const Form& form : term.forms) {
    const bool isTyped = form.isNumber() || form.space() == rdf::ValueSpace::Boolean;
    const ExprPtr value = isTyped ? valueOf(form, constants) : nullptr;
    if (value) {
      values.push_back(value);
    }
    // An ill-typed literal has no value, and shows as its text.
    if (!value || (form.isConstant() ? value->traits.nulls != sql::Nulls::Never : value != form.values[0])) {
      texts.push_back(shownText(form, constants));
    }
  }
  if (!texts.empty()) {
    values.push_back(sql::coalesce(texts));
  }
  return values;
}

}  // namespace

Exprs resultValues(const Term& term, const Request& request, std::size_t position, Constants& constants) {
  if (request.form == ResultForm::Json || request.form == ResultForm::Terms) {
    return request.form == ResultForm::Json ? jsonValues(term, constants) : termValues(term, constants);
  }
  const auto [type, declared] =
      request.form == ResultForm::Typed ? request.types[position] : ResultType{commonType(term, constants)};
  Exprs values{sql::null(type)};
  for (const Form& form : term.forms) {
    values.push_back(valueAs(form, type, constants));
  }
  return {sql::cast(sql::coalesce(values), declared.value_or(type))};
}

}  // namespace coa::rewrite
