#include "rewrite/calendar.h"
#include "rewrite/functions.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using sparql::Function;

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

std::optional<Form> applyTimeArithmetic(Function function, const Form& left, const Form& right, Constants& constants) {
  if (function != Function::Add && function != Function::Subtract) {
    return std::nullopt;
  }
  const std::string name(sparql::nameOf(function));
  if (left.isMoment() && right.isMoment() && function == Function::Subtract) {
    return literalForm(
        sql::binary(finiteInstantOf(left, constants), name, finiteInstantOf(right, constants), TypeKind::Interval),
        rdf::kXsdDayTimeDuration);
  }
  if (isDuration(left) && isDuration(right)) {
    return literalForm(sql::binary(intervalOf(left, constants), name, intervalOf(right, constants), TypeKind::Interval),
                       left.datatype == right.datatype ? left.datatype : rdf::kXsdDuration);
  }
  const bool momentIsLast = function == Function::Add && right.isMoment();
  const Form& moment = momentIsLast ? right : left;
  const Form& duration = momentIsLast ? left : right;
  if (!moment.isMoment() || !isDuration(duration)) {
    return std::nullopt;
  }
  const ExprPtr local = localTimeOf(moment, constants);
  const ExprPtr moved = sql::binary(local, name, intervalOf(duration, constants), TypeKind::Timestamp);
  return inZoneOf(moment, sql::cast(moved, local->type.kind), constants);
}

std::optional<Form> applyTime(Function function, Arguments arguments, Context& context) {
  if (function == Function::Now) {
    return literalForm(sql::function("statement_timestamp", {}, TypeKind::TimestampTz, {.nulls = sql::Nulls::Never}),
                       rdf::kXsdDateTime);
  }
  const bool hasPart =
      function == Function::Year || (function == Function::Month && arguments[0].datatype.ends_with("Month"));
  const Form form = hasPart ? firstDayOf(arguments[0], context.constants).value_or(arguments[0]) : arguments[0];
  const bool needsDate = function == Function::Year || function == Function::Month || function == Function::Day;
  if (!form.isMoment() && (needsDate || form.space() != rdf::ValueSpace::Time)) {
    return std::nullopt;
  }
  if (function != Function::Tz && function != Function::Timezone) {
    return fieldOf(function, localTimeOf(form, context.constants));
  }
  const ExprPtr zone = zoneOf(form, context.constants);
  return function == Function::Tz
             ? stringForm(sql::coalesce({zone, sql::textLiteral("")}))
             : literalForm(runtime("zone_duration", {zone}, TypeKind::Text), rdf::kXsdDayTimeDuration);
}

}  // namespace coa::rewrite
