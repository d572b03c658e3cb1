#include "rewrite/functions.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using sparql::Function;

ExprPtr zoneAtEnd() { return sql::textLiteral("Z$|[+-][0-9][0-9]:[0-9][0-9]$"); }

// The fields as the literal spells them, whatever its zone.
ExprPtr localTimeOf(const Form& form, Constants& constants) {
  const ExprPtr value = valueOf(form, constants);
  if (!form.isConstant() && value == form.values[0]) {
    return inUtc(value);
  }
  const ExprPtr local =
      sql::function("regexp_replace", {textOf(form, constants), zoneAtEnd(), sql::textLiteral("")}, TypeKind::Text);
  return parsed(local, datatypeOf(form.space()), value->type.kind);
}

const char* fieldName(Function function) {
  switch (function) {
    case Function::Year:
      return "year";
    case Function::Month:
      return "month";
    case Function::Day:
      return "day";
    case Function::Hours:
      return "hour";
    case Function::Minutes:
      return "minute";
    default:
      return "second";
  }
}

Form fieldOf(Function function, const ExprPtr& time) {
  // An infinite time has no other field, but its year is infinite, which only numeric holds.
  const bool isNumeric = function == Function::Year || function == Function::Seconds;
  const ExprPtr field =
      sql::function(isNumeric ? "pg_catalog.extract" : "date_part", {sql::textLiteral(fieldName(function)), time},
                    isNumeric ? TypeKind::Numeric : TypeKind::Double, {.nulls = sql::Nulls::Strict});
  return literalForm(isNumeric ? field : sql::cast(field, TypeKind::Integer),
                     function == Function::Seconds ? rdf::kXsdDecimal : rdf::kXsdInteger);
}

}  // namespace

std::optional<Form> applyTime(Function function, Arguments arguments, Context& context) {
  if (function == Function::Now) {
    return literalForm(sql::function("statement_timestamp", {}, TypeKind::TimestampTz, {.nulls = sql::Nulls::Never}),
                       rdf::kXsdDateTime);
  }
  const Form& form = arguments[0];
  const bool needsDate = function == Function::Year || function == Function::Month || function == Function::Day;
  if (!form.isMoment() && (needsDate || form.space() != rdf::ValueSpace::Time)) {
    return std::nullopt;
  }
  if (function != Function::Tz && function != Function::Timezone) {
    return fieldOf(function, localTimeOf(form, context.constants));
  }
  const ExprPtr zone = sql::function("substring", {textOf(form, context.constants), zoneAtEnd()}, TypeKind::Text,
                                     {.nulls = sql::Nulls::Strict});
  return function == Function::Tz
             ? stringForm(sql::coalesce({zone, sql::textLiteral("")}))
             : literalForm(runtime("zone_duration", {zone}, TypeKind::Text), rdf::kXsdDayTimeDuration);
}

}  // namespace coa::rewrite
