#include <algorithm>

#include "rewrite/functions.h"
#include "rewrite/unify.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using sparql::Function;

// A position as an integer so small that no sum of two overflows, and so large that no text is longer.
ExprPtr positionOf(const Form& number, Constants& constants, std::int64_t least) {
  constexpr std::int64_t kFarthest = (1 << 30) - 1;
  ExprPtr value = valueOf(number, constants);
  const ExprPtr present = sql::isNotNull(value);
  if (!value->type.isInteger()) {
    value = sql::function("floor", {sql::binary(value, "+", sql::literal("0.5", TypeKind::Numeric), value->type)},
                          value->type);
  }
  const sql::Traits skipsNulls{.nulls = sql::Nulls::Never};
  value = sql::function("GREATEST", {value, sql::integerLiteral(std::max(least, -kFarthest))}, TypeKind::Numeric,
                        skipsNulls);
  value = sql::function("LEAST", {value, sql::integerLiteral(kFarthest)}, TypeKind::Numeric, skipsNulls);
  return sql::when(present, sql::cast(value, TypeKind::Integer));
}

std::optional<Form> substring(Arguments arguments, Constants& constants) {
  if (!std::ranges::all_of(arguments.subspan(1), &Form::isNumber)) {
    return std::nullopt;
  }
  Exprs operands{textOf(arguments[0], constants), positionOf(arguments[1], constants, INT32_MIN)};
  if (arguments.size() == 3) {
    operands.push_back(positionOf(arguments[2], constants, 0));
  }
  return stringLike(arguments[0], sql::function("substr", std::move(operands), TypeKind::Text));
}

ExprPtr digest(Function function, const ExprPtr& text) {
  if (function == Function::Md5 || function == Function::Sha1) {
    return function == Function::Md5 ? sql::function("md5", {text}, TypeKind::Text)
                                     : runtime("sha1", {text}, TypeKind::Text);
  }
  const std::string name = "sha" + std::string(sparql::nameOf(function).substr(3));
  const ExprPtr bytes = sql::function("convert_to", {text, sql::textLiteral("UTF8")}, TypeKind::Bytea);
  return sql::function("encode", {sql::function(name, {bytes}, TypeKind::Bytea), sql::textLiteral("hex")},
                       TypeKind::Text);
}

}  // namespace

Form stringLike(const Form& model, const ExprPtr& text) {
  Form result = literalForm(text, model.datatype);
  result.language = model.language;
  if (model.values.size() > 1) {
    result.values.push_back(sql::when(sql::isNotNull(text), model.values[1]));
  }
  return result;
}

Form maybeTagged(const ExprPtr& text, const ExprPtr& tag) {
  Form result = stringForm(text);
  if (tag->kind != sql::ExprKind::Literal) {
    result.values.push_back(tag);
  } else if (!tag->text.empty()) {
    result.datatype = rdf::kLangString;
    result.language = tag->text;
  }
  return result;
}

std::vector<Form> separateTagged(const Form& form, Constants& constants) {
  if (form.datatype != rdf::kXsdString || form.values.size() != 2) {
    return {form};
  }
  const ExprPtr untagged = sql::equal(form.values[1], sql::textLiteral(""));
  Form tagged = form;
  tagged.datatype = rdf::kLangString;
  return {guarded(stringForm(form.values[0]), untagged, constants),
          guarded(tagged, sql::allOf({sql::isNotNull(form.values[0]), sql::negate(untagged)}), constants)};
}

// The result has a language tag where all the parts have the same one.
Term concatenation(const std::vector<Term>& terms, Constants& constants) {
  const ExprPtr empty = sql::textLiteral("");
  ExprPtr text = empty;
  Exprs tags;
  Exprs agree;
  for (const Term& term : terms) {
    Exprs texts{sql::null(TypeKind::Text)};
    Exprs languages;
    for (const Form& form : term.forms) {
      if (form.isString()) {
        texts.push_back(textOf(form, constants));
      }
      if (form.space() == rdf::ValueSpace::LangString) {
        languages.push_back(term.forms.size() == 1 ? languageOf(form)
                                                   : sql::when(applies(form, term), languageOf(form)));
      }
    }
    text = concatenate(text, sql::coalesce(texts));
    tags.push_back(languages.empty() ? empty : sql::coalesce(languages));
    agree.push_back(languages.empty() ? sql::boolean(false) : sql::equal(tags.front(), tags.back()));
  }
  const ExprPtr tag = tags.empty() ? empty : sql::caseOf({sql::allOf(agree), tags.front(), empty});
  return combine(separateTagged(maybeTagged(text, tag), constants), constants);
}

std::optional<Form> applyString(Function function, Arguments arguments, Context& context) {
  const Form& first = arguments[0];
  if (!first.isString()) {
    return std::nullopt;
  }
  const ExprPtr text = textOf(first, context.constants);
  switch (function) {
    case Function::StrLen:
      return literalForm(sql::function("char_length", {text}, TypeKind::Integer), rdf::kXsdInteger);
    case Function::Substr:
      return substring(arguments, context.constants);
    case Function::UCase:
    case Function::LCase:
      // The server's own know only ASCII under the C locale.
      return stringLike(first, runtime(function == Function::UCase ? "upper" : "lower", {text}, TypeKind::Text));
    case Function::EncodeForUri:
      return stringForm(runtime("encode_for_uri", {text}, TypeKind::Text));
    default:
      return first.space() == rdf::ValueSpace::String ? std::optional(stringForm(digest(function, text)))
                                                      : std::nullopt;
  }
}

}  // namespace coa::rewrite
