#include "rewrite/values.h"

#include "mapping/natural.h"
#include "rewrite/loose_times.h"

namespace coa::rewrite {
namespace {

using rdf::ValueSpace;

TypeKind widestTypeOf(ValueSpace space) {
  switch (space) {
    case ValueSpace::Boolean:
      return TypeKind::Boolean;
    case ValueSpace::Integer:
    case ValueSpace::Decimal:
      return TypeKind::Numeric;
    case ValueSpace::Float:
      return TypeKind::Real;
    case ValueSpace::Double:
      return TypeKind::Double;
    case ValueSpace::DateTime:
      return TypeKind::Timestamp;
    case ValueSpace::Date:
      return TypeKind::Date;
    case ValueSpace::Time:
      return TypeKind::Time;
    default:
      return TypeKind::Text;
  }
}

// Whether a SQL value of this type is the literal's value as it stands.
bool holdsNatively(const Type& type, ValueSpace space) {
  if (space == ValueSpace::Integer || space == ValueSpace::Decimal) {
    return type.isNumber() && !type.isFloat();
  }
  if (space == ValueSpace::Float || space == ValueSpace::Double) {
    return type.isNumber();
  }
  return type.kind != TypeKind::TimeTz && rdf::valueSpaceOf(mapping::naturalDatatype(type.kind)) == space;
}

ExprPtr constantValue(const Form& form, Constants& constants) {
  const ValueSpace space = form.space();
  for (const TypeKind kind : {TypeKind::Integer, TypeKind::BigInt}) {
    if (ExprPtr value = space == ValueSpace::Integer ? constantAs(form, kind, constants) : nullptr) {
      return value;
    }
  }
  if (space == ValueSpace::Float) {
    return parsed(textOf(form, constants), form.datatype, TypeKind::Real);
  }
  ExprPtr value = constantAs(form, widestTypeOf(space), constants);
  if (!value && space == ValueSpace::Date) {
    // A parameter that meets a date may have a time as well.
    value = constantAs(form, TypeKind::Timestamp, constants);
  }
  return value ? value : sql::null(widestTypeOf(space));
}

ExprPtr truthOf(const Form& form, Constants& constants) {
  if (form.isString()) {
    return sql::compare(textOf(form, constants), "<>", sql::textLiteral(""));
  }
  if (form.space() == ValueSpace::Boolean && form.isConstant()) {
    const std::string& text = constants.pin(form.slot());
    return sql::boolean(text == "true" || text == "1");
  }
  if (form.space() != ValueSpace::Boolean && !form.isNumber()) {
    return sql::null(TypeKind::Boolean);
  }
  const ExprPtr value = valueOf(form, constants);
  ExprPtr truth = value;
  if (form.isNumber()) {
    const ExprPtr zero = sql::literal("0", value->type);
    truth = sql::negate(value->type.isFloat() ? sql::isIn(value, {zero, sql::literal("NaN", value->type)})
                                              : sql::equal(value, zero));
  }
  // An ill-typed number or boolean is false.
  const bool isParsed = form.isConstant() || value != form.values[0];
  const ExprPtr present = form.isConstant() ? sql::boolean(true) : sql::isNotNull(form.values[0]);
  return isParsed ? sql::when(present, sql::coalesce({truth, sql::boolean(false)})) : truth;
}

}  // namespace

std::string_view datatypeOf(ValueSpace space) {
  if (space == ValueSpace::Integer || space == ValueSpace::Float) {
    return space == ValueSpace::Integer ? rdf::kXsdInteger : rdf::kXsdFloat;
  }
  return mapping::naturalDatatype(widestTypeOf(space));
}

ExprPtr constantAs(const Form& form, TypeKind kind, Constants& constants) {
  // A parameter has taken the datatype of what it meets, which need not be that of its text.
  const bool isAdapted = constants.datatype(form.slot()) != form.datatype;
  if (isAdapted && !form.isNumber()) {
    return constants.bind(form.slot(), "loose", kind,
                          [kind](std::string_view text) { return looseTimeInput(text, kind); });
  }
  return constants.bind(form.slot(), "value", kind,
                        [kind, datatype = constants.datatype(form.slot())](std::string_view text) {
                          return rdf::isValidLexical(text, datatype) ? rdf::toSqlInput(text, kind) : std::nullopt;
                        });
}

ExprPtr parsed(const ExprPtr& text, std::string_view datatype, TypeKind kind) {
  // The null argument only names the type of the result.
  return runtime("xsd_value", {text, sql::textLiteral(std::string(datatype)), sql::null(kind)}, kind,
                 {.nulls = sql::Nulls::Unknown});
}

ExprPtr valueOf(const Form& form, Constants& constants) {
  if (form.isConstant()) {
    return constantValue(form, constants);
  }
  const ExprPtr& value = form.values[0];
  return holdsNatively(value->type, form.space()) ? value
                                                  : parsed(lexicalOf(value), form.datatype, widestTypeOf(form.space()));
}

Form canonical(const Form& form, Constants& constants) {
  const bool hasValue = form.isNumber() || form.space() == ValueSpace::Boolean;
  return hasValue ? literalForm(valueOf(form, constants), form.datatype) : form;
}

ExprPtr numberIn(ValueSpace space, const Form& form, Constants& constants) {
  const TypeKind kind = widestTypeOf(space);
  const bool direct = form.isConstant() && form.space() != ValueSpace::Float && kind != TypeKind::Real;
  const ExprPtr constant = direct ? constantAs(form, kind, constants) : nullptr;
  return constant ? constant : sql::cast(valueOf(form, constants), kind);
}

ExprPtr inUtc(const ExprPtr& moment) {
  return moment->type.kind == TypeKind::TimestampTz
             ? sql::function("timezone", {sql::textLiteral("UTC"), moment}, TypeKind::Timestamp)
             : moment;
}

ExprPtr sortable(const ExprPtr& text, const Context& context) {
  const schema::TypeDetail* detail = text->type.detail.get();
  const bool hasOwnCollation = detail != nullptr && !detail->collation.empty();
  // An expression takes its collation from the columns in it, which its type does not record.
  const bool sorts = hasOwnCollation ? detail->sortsByCodePoint
                                     : text->kind == sql::ExprKind::Column && context.catalog.sortsByCodePoint();
  return sorts ? text : sql::collate(text, "\"C\"");
}

ExprPtr effectiveBoolean(const Term& term, Constants& constants) {
  Exprs cases{sql::null(TypeKind::Boolean)};
  for (const Form& form : term.forms) {
    cases.push_back(truthOf(form, constants));
  }
  return sql::coalesce(cases);
}

Term booleanTerm(ExprPtr value) { return computedTerm(literalForm(std::move(value), rdf::kXsdBoolean)); }

}  // namespace coa::rewrite
