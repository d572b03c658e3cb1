#include "rewrite/calendar.h"

#include "mapping/natural.h"
#include "rdf/vocabulary.h"
#include "rdf/xsd_duration.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

ExprPtr zoneAtEnd() { return sql::textLiteral("Z$|[+-][0-9][0-9]:[0-9][0-9]$"); }

bool isNativeTime(const Form& form, Constants& constants) {
  return !form.isConstant() && valueOf(form, constants) == form.values[0];
}

}  // namespace

ExprPtr localTimeOf(const Form& form, Constants& constants) {
  const ExprPtr value = valueOf(form, constants);
  if (isNativeTime(form, constants)) {
    return inUtc(value);
  }
  const ExprPtr local =
      sql::function("regexp_replace", {textOf(form, constants), zoneAtEnd(), sql::textLiteral("")}, TypeKind::Text);
  return parsed(local, datatypeOf(form.space()), value->type.kind);
}

ExprPtr zoneOf(const Form& form, Constants& constants) {
  return sql::function("substring", {textOf(form, constants), zoneAtEnd()}, TypeKind::Text,
                       {.nulls = sql::Nulls::Strict});
}

Form inZoneOf(const Form& model, const ExprPtr& local, Constants& constants) {
  const std::string_view datatype = mapping::naturalDatatype(local->type.kind);
  if (!isNativeTime(model, constants)) {
    const ExprPtr zone = sql::coalesce({zoneOf(model, constants), sql::textLiteral("")});
    return literalForm(concatenate(lexicalOf(local), zone), datatype);
  }
  const bool isUtc = model.values[0]->type.kind == TypeKind::TimestampTz && local->type.kind == TypeKind::Timestamp;
  return literalForm(isUtc ? sql::function("timezone", {sql::textLiteral("UTC"), local}, TypeKind::TimestampTz) : local,
                     datatype);
}

ExprPtr finiteInstantOf(const Form& form, Constants& constants) {
  if (!isNativeTime(form, constants)) {
    return parsed(textOf(form, constants), form.datatype, TypeKind::Timestamp);
  }
  ExprPtr instant = sql::cast(inUtc(form.values[0]), TypeKind::Timestamp);
  for (const char* end : {"infinity", "-infinity"}) {
    instant = sql::function("NULLIF", {instant, sql::literal(end, TypeKind::Timestamp)}, TypeKind::Timestamp,
                            {.nulls = sql::Nulls::Strict});
  }
  return instant;
}

bool isDuration(const Form& form) { return form.kind == rdf::TermKind::Literal && rdf::isDurationType(form.datatype); }

ExprPtr intervalOf(const Form& duration, Constants& constants) {
  if (duration.isConstant()) {
    const ExprPtr value = constantAs(duration, TypeKind::Interval, constants);
    return value ? value : sql::null(TypeKind::Interval);
  }
  const ExprPtr& value = duration.values[0];
  return value->type.kind == TypeKind::Interval ? value
                                                : parsed(lexicalOf(value), duration.datatype, TypeKind::Interval);
}

std::optional<Form> firstDayOf(const Form& form, Constants& constants) {
  const std::string year = std::string(rdf::kXsd) + "gYear";
  if (form.kind != rdf::TermKind::Literal || (form.datatype != year && form.datatype != year + "Month")) {
    return std::nullopt;
  }
  const bool isYear = form.datatype == year;
  const Exprs arguments{textOf(form, constants), sql::textLiteral(isYear ? "^(-?[0-9]+)" : "^(-?[0-9]+-[0-9]+)"),
                        sql::textLiteral(isYear ? "\\1-01-01" : "\\1-01")};
  return literalForm(sql::function("regexp_replace", arguments, TypeKind::Text), rdf::kXsdDate);
}

}  // namespace coa::rewrite
