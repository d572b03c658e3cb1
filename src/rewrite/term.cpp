#include "rewrite/term.h"

#include <algorithm>

namespace coa::rewrite {
namespace {

// The SQL types that can stand for a literal of the space, narrowest first.
std::vector<TypeKind> nativeTypesOf(rdf::ValueSpace space) {
  switch (space) {
    case rdf::ValueSpace::Boolean:
      return {TypeKind::Boolean};
    case rdf::ValueSpace::Integer:
      return {TypeKind::Integer, TypeKind::BigInt, TypeKind::Numeric};
    case rdf::ValueSpace::Decimal:
      return {TypeKind::Numeric};
    case rdf::ValueSpace::Double:
      return {TypeKind::Double};
    case rdf::ValueSpace::Date:
      return {TypeKind::Date};
    case rdf::ValueSpace::DateTime:
      return {TypeKind::Timestamp, TypeKind::TimestampTz};
    default:
      return {};
  }
}

ExprPtr constantText(int slot, Constants& constants) {
  return constants.bind(slot, "text", TypeKind::Text, [](std::string_view text) { return std::string(text); });
}

ExprPtr iriSegmentOf(const ExprPtr& value) {
  const TypeKind kind = value->type.kind;
  const bool isSafe = value->type.isNumber() || kind == TypeKind::Boolean || kind == TypeKind::Uuid ||
                      kind == TypeKind::Date || kind == TypeKind::Bytea;
  return isSafe ? lexicalOf(value) : runtime("iri_segment", {lexicalOf(value)}, TypeKind::Text, {.injective = true});
}

}  // namespace

Form constantForm(int slot, const Constants& constants) {
  return {{constants.kind(slot), nullptr, {slot}}, constants.datatype(slot), constants.language(slot)};
}

Form fixedForm(const rdf::Term& term, Constants& constants) { return constantForm(constants.fixed(term), constants); }

Form literalForm(ExprPtr value, std::string_view datatype) {
  return {{rdf::TermKind::Literal}, std::string(datatype), {}, {std::move(value)}};
}

Form textForm(rdf::TermKind kind, ExprPtr text) { return {{kind}, {}, {}, {std::move(text)}}; }

Term certainTerm(Form form) { return {{std::move(form)}, true}; }

Term computedTerm(Form form) {
  if (!form.isConstant() && sql::isNull(form.values[0])) {
    return {};
  }
  const bool certain = form.isConstant() || sql::isTrue(sql::isNotNull(form.values[0]));
  return {{std::move(form)}, certain};
}

ExprPtr isBound(const Term& term) {
  Exprs cases;
  for (const Form& form : term.forms) {
    cases.push_back(term.certain ? sql::boolean(true) : sql::isNotNull(form.values[0]));
  }
  return sql::anyOf(cases);
}

ExprPtr applies(const Form& form, const Term& term) {
  return term.certain && term.forms.size() == 1 ? sql::boolean(true) : sql::isNotNull(form.values[0]);
}

Form materialized(const Form& form, Constants& constants) {
  if (!form.isConstant()) {
    return form;
  }
  Form result = form;
  result.untyped = false;
  for (const TypeKind kind : nativeTypesOf(form.space())) {
    ExprPtr value = constants.bind(form.slot(), "term", kind, [kind](std::string_view text) {
      return rdf::isCanonical(text, kind) ? rdf::toSqlInput(text, kind) : std::nullopt;
    });
    if (value) {
      result.values = {std::move(value)};
      return result;
    }
  }
  result.values = {constantText(form.slot(), constants)};
  return result;
}

Form guarded(const Form& form, const ExprPtr& condition, Constants& constants) {
  if (sql::isTrue(condition)) {
    return form;
  }
  Form result = materialized(form, constants);
  for (ExprPtr& value : result.values) {
    value = sql::when(condition, value);
  }
  return result;
}

ExprPtr runtime(const std::string& name, Exprs arguments, Type type, sql::Traits traits) {
  return sql::function("coa_runtime." + name, std::move(arguments), std::move(type), traits);
}

ExprPtr concatenate(const ExprPtr& left, const ExprPtr& right) {
  const auto isEmpty = [](const ExprPtr& text) { return text->kind == sql::ExprKind::Literal && text->text.empty(); };
  if (isEmpty(left) || isEmpty(right)) {
    return isEmpty(left) ? right : left;
  }
  return sql::binary(left, "||", right, TypeKind::Text);
}

ExprPtr lexicalOf(const ExprPtr& value) {
  switch (value->type.kind) {
    case TypeKind::Numeric:
      return sql::cast(sql::function("trim_scale", {value}, TypeKind::Numeric, {.injective = true}), TypeKind::Text);
    case TypeKind::Real:
    case TypeKind::Double:
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::TimeTz:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
    case TypeKind::Interval:
    case TypeKind::Bytea:
      // The server's own text for these depends on settings.
      return runtime("xsd_text", {value}, TypeKind::Text, {.injective = true});
    default:
      return sql::cast(value, TypeKind::Text);
  }
}

ExprPtr textOf(const Form& form, Constants& constants) {
  if (form.isConstant()) {
    return constantText(form.slot(), constants);
  }
  if (!form.base.empty()) {
    return runtime("mapped_iri", {lexicalOf(form.values[0]), sql::textLiteral(form.base)}, TypeKind::Text);
  }
  return form.pattern ? fillTemplate(*form.pattern, form.values, true) : lexicalOf(form.values[0]);
}

ExprPtr fillTemplate(const mapping::Template& pattern, const Exprs& values, bool percentEncoded) {
  ExprPtr text = sql::textLiteral(pattern.fragments[0]);
  for (std::size_t i = 0; i < values.size(); ++i) {
    text = concatenate(text, percentEncoded ? iriSegmentOf(values[i]) : lexicalOf(values[i]));
    text = concatenate(text, sql::textLiteral(pattern.fragments[i + 1]));
  }
  return text;
}

ExprPtr languageOf(const Form& form) {
  return form.datatype == rdf::kLangString && form.language.empty() ? form.values[1] : sql::textLiteral(form.language);
}

}  // namespace coa::rewrite
