#include "rdf/iri.h"
#include "rewrite/functions.h"
#include "rewrite/matching.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using rdf::TermKind;
using sparql::Function;

ExprPtr freshUuid() {
  return lexicalOf(
      sql::function("gen_random_uuid", {}, TypeKind::Uuid, {.nulls = sql::Nulls::Never, .isVolatile = true}));
}

Form freshTerm(Function function) {
  if (function == Function::StrUuid) {
    return stringForm(freshUuid());
  }
  return function == Function::Uuid ? textForm(TermKind::Iri, concatenate(sql::textLiteral("urn:uuid:"), freshUuid()))
                                    : textForm(TermKind::Blank, freshUuid());
}

// BNODE(label): the same node for the same label, within one solution.
std::optional<Form> labelledBlankNode(const Form& label, const Form& solutionKey, Constants& constants) {
  if (label.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  return textForm(TermKind::Blank, concatenate(textOf(solutionKey, constants), textOf(label, constants)));
}

// A constant stays one, so that it still meets a column in the column's own type.
Form constantWith(const Form& model, rdf::Term term, Constants& constants) {
  term.text = constants.pin(model.slot());
  return fixedForm(term, constants);
}

std::optional<Form> lexicalForm(const Form& form, Constants& constants) {
  if (form.kind == TermKind::Blank) {
    return std::nullopt;
  }
  return form.space() == rdf::ValueSpace::String ? form : stringForm(textOf(form, constants));
}

std::optional<Form> iriFrom(const Form& form, Context& context) {
  if (form.kind == TermKind::Iri) {
    return form;
  }
  if (form.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  if (form.isConstant()) {
    const std::string& text = context.constants.pin(form.slot());
    if (!rdf::isValidIri(text)) {
      return std::nullopt;
    }
    return iriForm(rdf::resolveIri(text, context.query.base), context.constants);
  }
  return textForm(TermKind::Iri,
                  runtime("resolve_iri", {textOf(form, context.constants), sql::textLiteral(context.query.base)},
                          TypeKind::Text, {.nulls = sql::Nulls::Strict}));
}

std::optional<Form> withDatatype(const Form& text, const Form& datatype, Constants& constants) {
  if (text.space() != rdf::ValueSpace::String || datatype.kind != TermKind::Iri) {
    return std::nullopt;
  }
  if (datatype.slots.size() != 1) {
    throw base::notSupported("STRDT with a datatype that is read from data")
        .withHint("The datatype can be an IRI, DATATYPE(?x), or a choice among those.");
  }
  const std::string& iri = constants.pin(datatype.slot());
  if (iri == rdf::kLangString) {
    return std::nullopt;
  }
  return text.isConstant() ? constantWith(text, rdf::Term::literal("", iri), constants)
                           : literalForm(textOf(text, constants), iri);
}

std::optional<Form> withLanguage(const Form& text, const Form& language, Constants& constants) {
  if (text.space() != rdf::ValueSpace::String || language.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  const ExprPtr lexical = textOf(text, constants);
  const ExprPtr tag = runtime("lower", {textOf(language, constants)}, TypeKind::Text);
  Form result = literalForm(lexical, rdf::kLangString);
  result.values.push_back(tag);
  return guarded(result, sql::allOf({sql::isNotNull(lexical), sql::compare(tag, "<>", sql::textLiteral(""))}),
                 constants);
}

std::optional<Form> partOfLiteral(Function function, const Form& form, Constants& constants) {
  if (form.kind != TermKind::Literal) {
    return std::nullopt;
  }
  if (function == Function::Datatype) {
    return iriForm(form.datatype, constants);
  }
  const ExprPtr language = languageOf(form);
  return language->kind == sql::ExprKind::Literal ? fixedForm(rdf::Term::literal(form.language), constants)
                                                  : stringForm(language);
}

}  // namespace

Term newSolutionKey() { return certainTerm(stringForm(freshUuid())); }

std::optional<Form> applyTermFunction(Function function, Arguments arguments, Context& context) {
  Constants& constants = context.constants;
  if (arguments.empty()) {
    return freshTerm(function);
  }
  const Form& form = arguments[0];
  switch (function) {
    case Function::SameTerm:
      return booleanForm(matches(form, arguments[1], constants));
    case Function::IsIri:
      return booleanForm(sql::boolean(form.kind == TermKind::Iri));
    case Function::IsBlank:
      return booleanForm(sql::boolean(form.kind == TermKind::Blank));
    case Function::IsLiteral:
      return booleanForm(sql::boolean(form.kind == TermKind::Literal));
    case Function::IsNumeric:
      return booleanForm(form.isNumber() ? sql::isNotNull(valueOf(form, constants)) : sql::boolean(false));
    case Function::Str:
      return lexicalForm(form, constants);
    case Function::Lang:
    case Function::Datatype:
      return partOfLiteral(function, form, constants);
    case Function::Iri:
      return iriFrom(form, context);
    case Function::StrDt:
      return withDatatype(form, arguments[1], constants);
    case Function::StrLang:
      return withLanguage(form, arguments[1], constants);
    default:
      return labelledBlankNode(form, arguments[1], constants);
  }
}

}  // namespace coa::rewrite
