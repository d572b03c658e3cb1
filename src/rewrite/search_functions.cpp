#include <algorithm>

#include "rewrite/functions.h"
#include "rewrite/values.h"
#include "text/language_range.h"
#include "text/regex.h"

namespace coa::rewrite {
namespace {

using sparql::Function;

bool isSimpleString(const Form& form) { return form.space() == rdf::ValueSpace::String; }

std::string likePattern(std::string_view text, bool atStart, bool atEnd) {
  std::string pattern = atStart ? "" : "%";
  for (const char c : text) {
    pattern.append(c == '%' || c == '_' || c == '\\' ? 1 : 0, '\\').push_back(c);
  }
  return atEnd ? pattern : pattern + "%";
}

// The LIKE pattern for a regular expression that is plain text between optional anchors.
std::optional<std::string> regexAsLike(std::string_view regex) {
  const bool atStart = regex.starts_with('^');
  regex.remove_prefix(atStart ? 1 : 0);
  const bool atEnd = regex.ends_with('$');
  regex.remove_suffix(atEnd ? 1 : 0);
  if (regex.find_first_of("\\^$.|?*+()[]{}") != std::string_view::npos) {
    return std::nullopt;
  }
  return likePattern(regex, atStart, atEnd);
}

ExprPtr positionIn(const ExprPtr& text, const ExprPtr& part) {
  return sql::function("strpos", {text, part}, TypeKind::Integer);
}

ExprPtr lengthOf(const ExprPtr& text) { return sql::function("char_length", {text}, TypeKind::Integer); }

// A constant becomes LIKE, which pattern and trigram indexes can serve.
ExprPtr containment(Function function, const ExprPtr& text, const Form& sought, Constants& constants) {
  const bool atStart = function == Function::StrStarts;
  const bool atEnd = function == Function::StrEnds;
  if (sought.isConstant()) {
    const auto asPattern = [atStart, atEnd](std::string_view part) { return likePattern(part, atStart, atEnd); };
    return sql::compare(
        text, "LIKE", constants.bind(sought.slot(), std::string(sparql::nameOf(function)), TypeKind::Text, asPattern));
  }
  const ExprPtr part = textOf(sought, constants);
  if (atEnd) {
    return sql::equal(sql::function("right", {text, lengthOf(part)}, TypeKind::Text), part);
  }
  return atStart ? sql::function("starts_with", {text, part}, TypeKind::Boolean)
                 : sql::compare(positionIn(text, part), ">", sql::integerLiteral(0));
}

// STRBEFORE or STRAFTER. With no match the result is empty, and has no language tag.
Form splitAt(Function function, const Form& whole, const ExprPtr& text, const ExprPtr& part) {
  const ExprPtr position = positionIn(text, part);
  const ExprPtr piece =
      function == Function::StrBefore
          ? sql::function("left", {text, sql::binary(position, "-", sql::integerLiteral(1), TypeKind::Integer)},
                          TypeKind::Text)
          : sql::function("substr", {text, sql::binary(position, "+", lengthOf(part), TypeKind::Integer)},
                          TypeKind::Text);
  const auto ifFound = [&](const ExprPtr& value) {
    return sql::caseOf({sql::equal(position, sql::integerLiteral(0)), sql::textLiteral(""), value});
  };
  return isSimpleString(whole) ? stringForm(ifFound(piece)) : maybeTagged(ifFound(piece), ifFound(languageOf(whole)));
}

// A constant pattern is checked now, so that a slip in it is an error and not an empty result.
Exprs regexAndFlags(const Form& regex, const Form* flags, Constants& constants) {
  const bool flagsAreKnown = flags == nullptr || flags->isConstant();
  const std::string letters = flags != nullptr && flagsAreKnown ? constants.pin(flags->slot()) : "";
  const ExprPtr flagsText = flagsAreKnown ? sql::textLiteral(letters) : textOf(*flags, constants);
  if (!regex.isConstant() || !flagsAreKnown) {
    return {textOf(regex, constants), flagsText};
  }
  const auto checked = [letters](std::string_view pattern) {
    const text::Regex compiled(pattern, letters);
    return std::string(pattern);
  };
  return {constants.bind(regex.slot(), "regex " + letters, TypeKind::Text, checked), flagsText};
}

ExprPtr regexSearch(Arguments arguments, const ExprPtr& text, Constants& constants) {
  if (arguments.size() == 2 && arguments[1].isConstant()) {
    if (const ExprPtr pattern = constants.bind(arguments[1].slot(), "regex as like", TypeKind::Text, regexAsLike)) {
      return sql::compare(text, "LIKE", pattern);
    }
  }
  const Exprs regex = regexAndFlags(arguments[1], arguments.size() > 2 ? &arguments[2] : nullptr, constants);
  return runtime("matches", {text, regex[0], regex[1]}, TypeKind::Boolean, {.nulls = sql::Nulls::Strict});
}

Form regexReplace(Arguments arguments, const ExprPtr& text, Constants& constants) {
  const Exprs regex = regexAndFlags(arguments[1], arguments.size() > 3 ? &arguments[3] : nullptr, constants);
  return stringLike(arguments[0], runtime("replace", {text, regex[0], textOf(arguments[2], constants), regex[1]},
                                          TypeKind::Text, {.nulls = sql::Nulls::Strict}));
}

std::optional<Form> withPart(Function function, const Form& whole, const Form& part, Constants& constants) {
  if (!part.isString() || (!isSimpleString(part) && isSimpleString(whole))) {
    return std::nullopt;
  }
  const ExprPtr text = textOf(whole, constants);
  const Form result = function == Function::StrBefore || function == Function::StrAfter
                          ? splitAt(function, whole, text, textOf(part, constants))
                          : booleanForm(containment(function, text, part, constants));
  return isSimpleString(part) ? result : guarded(result, sql::equal(languageOf(whole), languageOf(part)), constants);
}

}  // namespace

std::optional<Form> applySearch(Function function, Arguments arguments, Context& context) {
  Constants& constants = context.constants;
  if (!arguments[0].isString()) {
    return std::nullopt;
  }
  if (function != Function::Regex && function != Function::Replace && function != Function::LangMatches) {
    return withPart(function, arguments[0], arguments[1], constants);
  }
  if (!std::ranges::all_of(arguments.subspan(1), isSimpleString)) {
    return std::nullopt;
  }
  if (function == Function::LangMatches && arguments[0].isConstant() && arguments[1].isConstant()) {
    // Decided now, so that the branches of other languages go.
    const std::string& tag = constants.pin(arguments[0].slot());
    return booleanForm(sql::boolean(text::languageMatches(tag, constants.pin(arguments[1].slot()))));
  }
  const ExprPtr text = textOf(arguments[0], constants);
  if (function == Function::LangMatches) {
    return booleanForm(runtime("lang_matches", {text, textOf(arguments[1], constants)}, TypeKind::Boolean));
  }
  return function == Function::Regex ? booleanForm(regexSearch(arguments, text, constants))
                                     : regexReplace(arguments, text, constants);
}

}  // namespace coa::rewrite
