#include <algorithm>

#include "rewrite/functions.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using rdf::ValueSpace;
using sparql::Function;

// XSD's integers never overflow, so each result gets a type with room for it.
ExprPtr withRoom(const ExprPtr& value) {
  const bool isNarrow = value->type.isInteger() && value->type.kind != TypeKind::BigInt;
  return value->type.isInteger() ? sql::cast(value, isNarrow ? TypeKind::BigInt : TypeKind::Numeric) : value;
}

Form divide(ValueSpace space, const ExprPtr& left, const ExprPtr& right) {
  if (space == ValueSpace::Decimal) {
    const ExprPtr divisor =
        sql::function("NULLIF", {right, sql::integerLiteral(0)}, TypeKind::Numeric, {.nulls = sql::Nulls::Strict});
    return literalForm(sql::binary(left, "/", divisor, TypeKind::Numeric), rdf::kXsdDecimal);
  }
  return literalForm(sql::cast(runtime("divide", {left, right}, TypeKind::Double), left->type), datatypeOf(space));
}

Form arithmetic(Function function, const Form& left, const Form& right, Constants& constants) {
  const ValueSpace space =
      std::max({left.space(), right.space(), function == Function::Divide ? ValueSpace::Decimal : ValueSpace::Integer});
  const std::string name(sparql::nameOf(function));
  if (space == ValueSpace::Integer) {
    const ExprPtr first = valueOf(left, constants);
    const ExprPtr second = valueOf(right, constants);
    if (first->type.kind <= TypeKind::Integer && second->type.kind <= TypeKind::Integer) {
      return literalForm(sql::binary(withRoom(first), name, second, TypeKind::BigInt), rdf::kXsdInteger);
    }
  }
  const ExprPtr first = numberIn(space, left, constants);
  const ExprPtr second = numberIn(space, right, constants);
  return function == Function::Divide ? divide(space, first, second)
                                      : literalForm(sql::binary(first, name, second, first->type), datatypeOf(space));
}

ExprPtr rounded(Function function, const ExprPtr& value) {
  if (value->type.isInteger()) {
    return value;
  }
  const ExprPtr wide = value->type.isFloat() ? sql::cast(value, TypeKind::Double) : value;
  // ROUND takes a half upwards, where the server's takes it away from zero or to the even number.
  const ExprPtr operand =
      function == Function::Round ? sql::binary(wide, "+", sql::literal("0.5", wide->type), wide->type) : wide;
  return sql::cast(sql::function(function == Function::Ceil ? "ceil" : "floor", {operand}, wide->type), value->type);
}

ExprPtr unary(Function function, const ExprPtr& value) {
  switch (function) {
    case Function::UnaryPlus:
      return value;
    case Function::UnaryMinus:
      return sql::prefix("-", withRoom(value));
    case Function::Abs:
      return sql::function("abs", {withRoom(value)}, withRoom(value)->type);
    default:
      return rounded(function, value);
  }
}

}  // namespace

std::optional<Form> applyNumeric(Function function, Arguments arguments, Context& context) {
  if (function == Function::Rand) {
    return literalForm(sql::function("random", {}, TypeKind::Double, {.nulls = sql::Nulls::Never, .isVolatile = true}),
                       rdf::kXsdDouble);
  }
  if (!std::ranges::all_of(arguments, &Form::isNumber)) {
    return arguments.size() == 2 ? applyTimeArithmetic(function, arguments[0], arguments[1], context.constants)
                                 : std::nullopt;
  }
  if (arguments.size() == 2) {
    return arithmetic(function, arguments[0], arguments[1], context.constants);
  }
  return literalForm(unary(function, valueOf(arguments[0], context.constants)), datatypeOf(arguments[0].space()));
}

}  // namespace coa::rewrite
