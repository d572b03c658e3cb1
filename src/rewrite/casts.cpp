// https://www.w3.org/TR/sparql11-query/#FunctionMapping, and to xsd:date and xsd:time.

#include "rewrite/calendar.h"
#include "rewrite/functions.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using rdf::ValueSpace;

// Through the value, since that is what is converted. Infinities and NaN have no exact number.
ExprPtr numberAs(ValueSpace target, const Form& form, Constants& constants) {
  const ExprPtr value = valueOf(form, constants);
  if (target == ValueSpace::Float) {
    // The server's cast raises where the result would be infinite.
    return parsed(lexicalOf(value), rdf::kXsdFloat, TypeKind::Real);
  }
  if (target == ValueSpace::Double || value->type.isInteger()) {
    return target == ValueSpace::Double ? numberIn(target, form, constants) : value;
  }
  // The server's cast from a float keeps only 6 or 15 digits.
  ExprPtr exact = sql::cast(value->type.isFloat() ? lexicalOf(value) : value, TypeKind::Numeric);
  if (value->type.isFloat()) {
    const ExprPtr size = sql::function("abs", {value}, value->type);
    exact = sql::when(sql::compare(size, "<", sql::literal("Infinity", value->type)), exact);
  }
  return target == ValueSpace::Integer ? sql::function("trunc", {exact}, TypeKind::Numeric) : exact;
}

// XPath casts the value, so 1.0 and "01" both give "1". Only a very large or small float keeps an exponent.
ExprPtr castText(const Form& form, Constants& constants) {
  if (!form.isNumber() && form.space() != ValueSpace::Boolean) {
    return textOf(form, constants);
  }
  const ExprPtr value = valueOf(form, constants);
  if (form.space() != ValueSpace::Float && form.space() != ValueSpace::Double) {
    return lexicalOf(value);
  }
  return runtime("float_string", {lexicalOf(numberIn(form.space(), form, constants))}, TypeKind::Text);
}

std::optional<Form> fromString(std::string_view datatype, const Form& form, Constants& constants) {
  const ExprPtr text = sql::function("btrim", {textOf(form, constants), sql::textLiteral(" \t\r\n")}, TypeKind::Text);
  const Form typed = literalForm(text, datatype);
  // A time keeps its text, and with that its zone.
  const bool keepsText = typed.isMoment() || typed.space() == ValueSpace::Time;
  return keepsText ? guarded(typed, sql::isNotNull(valueOf(typed, constants)), constants) : canonical(typed, constants);
}

std::optional<Form> fromMoment(ValueSpace target, const Form& form, Constants& constants) {
  if (target == form.space()) {
    return form;
  }
  const ExprPtr local = localTimeOf(form, constants);
  if (target == ValueSpace::Date) {
    // Without its zone, so that it equals the same day written plainly.
    return literalForm(sql::cast(local, TypeKind::Date), rdf::kXsdDate);
  }
  if (target == ValueSpace::DateTime) {
    return inZoneOf(form, sql::cast(local, TypeKind::Timestamp), constants);
  }
  if (target == ValueSpace::Time && form.space() == ValueSpace::DateTime) {
    return inZoneOf(form, sql::function("pg_catalog.time", {local}, TypeKind::Time, {.nulls = sql::Nulls::Strict}),
                    constants);
  }
  return std::nullopt;
}

}  // namespace

bool isCast(std::string_view iri) {
  const ValueSpace space = rdf::valueSpaceOf(iri);
  return space == ValueSpace::Integer || (space != ValueSpace::Other && datatypeOf(space) == iri);
}

std::optional<Form> applyCast(std::string_view datatype, const Form& argument, Context& context) {
  Constants& constants = context.constants;
  const ValueSpace target = rdf::valueSpaceOf(datatype);
  if (argument.kind == rdf::TermKind::Blank) {
    return std::nullopt;
  }
  if (target == ValueSpace::String) {
    return argument.space() == ValueSpace::String ? argument : stringForm(castText(argument, constants));
  }
  if (argument.space() == ValueSpace::String) {
    return fromString(datatype, argument, constants);
  }
  if (argument.isMoment()) {
    return fromMoment(target, argument, constants);
  }
  const bool fromBoolean = argument.space() == ValueSpace::Boolean;
  if ((!fromBoolean && !argument.isNumber()) || target > ValueSpace::Double) {
    return argument.datatype == datatype ? std::optional(argument) : std::nullopt;
  }
  if (target == ValueSpace::Boolean) {
    const Form value = canonical(argument, constants);
    return booleanForm(effectiveBoolean(computedTerm(value), constants));
  }
  const Form number = fromBoolean
                          ? literalForm(sql::cast(valueOf(argument, constants), TypeKind::Integer), rdf::kXsdInteger)
                          : argument;
  const ExprPtr value = numberAs(target, number, constants);
  // A narrower integer type has a range to check.
  return literalForm(datatype == datatypeOf(target) ? value : parsed(lexicalOf(value), datatype, TypeKind::Numeric),
                     datatype);
}

}  // namespace coa::rewrite
