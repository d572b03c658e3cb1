#include <algorithm>

#include "rewrite/calendar.h"
#include "rewrite/functions.h"
#include "rewrite/matching.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using Operands = std::pair<ExprPtr, ExprPtr>;

// What is compared: a date held as text may have a zone, so it stands for the instant at which it starts.
ExprPtr comparedValue(const Form& form, Constants& constants) {
  ExprPtr value = valueOf(form, constants);
  if (form.space() != rdf::ValueSpace::Date || (!form.isConstant() && value == form.values[0])) {
    return value;
  }
  const ExprPtr instant = form.isConstant() ? constantAs(form, TypeKind::Timestamp, constants)
                                            : parsed(textOf(form, constants), form.datatype, TypeKind::Timestamp);
  return instant ? instant : value;
}

// A constant as a SQL date, if it starts when that does.
ExprPtr constantDay(const Form& constant, Constants& constants) {
  const auto ifInUtc = [](std::string_view text) {
    const std::optional<rdf::DateTimeParts> parts = rdf::parseDateTime(text);
    return parts && parts->zoneMinutes.value_or(0) == 0 ? rdf::toSqlInput(text, TypeKind::Date) : std::nullopt;
  };
  return constant.space() == rdf::ValueSpace::Date ? constants.bind(constant.slot(), "day", TypeKind::Date, ifInUtc)
                                                   : nullptr;
}

// A constant in the type of the value it is compared with, so that an index serves.
std::optional<Operands> inColumnType(const Form& left, const Form& right, Constants& constants) {
  if (left.isConstant() == right.isConstant()) {
    return std::nullopt;
  }
  const Form& constant = left.isConstant() ? left : right;
  const Form& other = left.isConstant() ? right : left;
  const ExprPtr value = comparedValue(other, constants);
  ExprPtr bound;
  if (value->type.kind == TypeKind::Date) {
    bound = constantDay(constant, constants);
  } else if (constant.space() != rdf::ValueSpace::Float) {
    bound = constantAs(constant, value->type.kind, constants);
  }
  if (!bound) {
    return std::nullopt;
  }
  return left.isConstant() ? Operands{bound, value} : Operands{value, bound};
}

Operands numberOperands(const Form& left, const Form& right, Constants& constants) {
  const rdf::ValueSpace space = std::max(left.space(), right.space());
  Operands values{valueOf(left, constants), valueOf(right, constants)};
  if (space <= rdf::ValueSpace::Decimal || (values.first->type == values.second->type)) {
    return values;
  }
  return {numberIn(space, left, constants), numberIn(space, right, constants)};
}

// A date stands for its first moment, and a time with no zone is in UTC.
Operands momentOperands(const Form& left, const Form& right, Constants& constants) {
  Operands values{comparedValue(left, constants), comparedValue(right, constants)};
  return values.first->type == values.second->type ? values : Operands{inUtc(values.first), inUtc(values.second)};
}

std::optional<Operands> valueOperands(const Form& left, const Form& right, Constants& constants) {
  if (isDuration(left) && isDuration(right)) {
    return Operands{intervalOf(left, constants), intervalOf(right, constants)};
  }
  if (left.datatype == right.datatype) {
    const std::optional<Form> first = firstDayOf(left, constants);
    const std::optional<Form> second = firstDayOf(right, constants);
    if (first && second) {
      return momentOperands(*first, *second, constants);
    }
  }
  const bool numbers = left.isNumber() && right.isNumber();
  const bool moments = left.isMoment() && right.isMoment();
  const bool others = left.space() == right.space() &&
                      (left.space() == rdf::ValueSpace::Boolean || left.space() == rdf::ValueSpace::Time);
  if (!numbers && !moments && !others) {
    return std::nullopt;
  }
  if (std::optional<Operands> operands = inColumnType(left, right, constants)) {
    return operands;
  }
  return numbers ? numberOperands(left, right, constants) : momentOperands(left, right, constants);
}

// The server takes NaN as equal to itself and above all else, where in XSD every comparison with it fails.
ExprPtr compareValues(const Form& left, const std::string& name, const Form& right, const Operands& values,
                      Constants& constants) {
  const auto ifNan = [](std::string_view text) {
    return text == "NaN" ? std::optional<std::string>(text) : std::nullopt;
  };
  const auto mayBeNan = [&](const Form& form, const ExprPtr& value) {
    return value->type.isFloat() && form.space() >= rdf::ValueSpace::Float &&
           (!form.isConstant() || constants.bind(form.slot(), "nan", TypeKind::Text, ifNan));
  };
  ExprPtr result = sql::compare(values.first, name, values.second);
  const bool leftMatters = !name.starts_with('<') || name == "<>";
  const bool rightMatters = !name.starts_with('>');
  if ((leftMatters && !mayBeNan(left, values.first)) || (rightMatters && !mayBeNan(right, values.second))) {
    return result;
  }
  const ExprPtr& suspect = leftMatters ? values.first : values.second;
  const ExprPtr nan = sql::literal("NaN", suspect->type);
  return name == "<>" ? sql::anyOf({result, sql::equal(suspect, nan)})
                      : sql::allOf({result, sql::compare(suspect, "<>", nan)});
}

// Whether a literal is known to have a value: its datatype is understood, and it is not ill-typed.
ExprPtr hasKnownValue(const Form& form, Constants& constants) {
  if (form.isString() || form.space() == rdf::ValueSpace::Other) {
    return sql::boolean(form.isString());
  }
  const ExprPtr value = valueOf(form, constants);
  return !form.isConstant() && value == form.values[0] ? sql::boolean(true) : sql::isNotNull(value);
}

// RDFterm-equal: two different literals are unequal only if both have known values, or one has a language tag.
ExprPtr termsEqual(const Form& left, const Form& right, Constants& constants) {
  ExprPtr same = matches(left, right, constants);
  const auto isTypedLiteral = [](const Form& form) {
    return form.kind == rdf::TermKind::Literal && form.space() != rdf::ValueSpace::LangString;
  };
  if (!isTypedLiteral(left) || !isTypedLiteral(right)) {
    return same;
  }
  const ExprPtr decided = sql::allOf({hasKnownValue(left, constants), hasKnownValue(right, constants)});
  return sql::isFalse(decided) ? sql::when(same, sql::boolean(true)) : sql::when(decided, same);
}

// An ill-typed literal has no value, but still equals itself.
ExprPtr orSameTerm(const ExprPtr& byValue, bool equal, const Form& left, const Form& right, Constants& constants) {
  if (left.datatype != right.datatype || sql::isTrue(hasKnownValue(left, constants)) ||
      sql::isTrue(hasKnownValue(right, constants))) {
    return byValue;
  }
  return sql::coalesce({byValue, sql::when(matches(left, right, constants), sql::boolean(equal))});
}

ExprPtr compareStrings(const Form& left, const std::string& name, const Form& right, Context& context) {
  Operands texts{textOf(left, context.constants), textOf(right, context.constants)};
  const bool leftDecides = !left.isConstant() || right.isConstant();
  const bool sortsAsItIs = (!leftDecides || sortable(texts.first, context) == texts.first) &&
                           (right.isConstant() || sortable(texts.second, context) == texts.second);
  // On both sides, since the other may have an explicit collation inside it.
  const auto side = [&](const ExprPtr& text, bool decides) {
    return decides && !sortsAsItIs ? sql::collate(text, "\"C\"") : text;
  };
  return sql::compare(side(texts.first, leftDecides), name, side(texts.second, !right.isConstant()));
}

}  // namespace

std::optional<Form> applyComparison(sparql::Function function, const Form& left, const Form& right, Context& context) {
  const std::string name(function == sparql::Function::NotEqual ? "<>" : sparql::nameOf(function));
  const bool testsEquality = function == sparql::Function::Equal || function == sparql::Function::NotEqual;
  if (const std::optional<Operands> operands = valueOperands(left, right, context.constants)) {
    const ExprPtr result = compareValues(left, name, right, *operands, context.constants);
    return booleanForm(testsEquality ? orSameTerm(result, name == "=", left, right, context.constants) : result);
  }
  if (testsEquality) {
    const ExprPtr equal = termsEqual(left, right, context.constants);
    return booleanForm(function == sparql::Function::Equal ? equal : sql::negate(equal));
  }
  if (left.space() != rdf::ValueSpace::String || right.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  return booleanForm(compareStrings(left, name, right, context));
}

}  // namespace coa::rewrite
