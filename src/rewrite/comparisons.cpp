#include <algorithm>

#include "rewrite/functions.h"
#include "rewrite/matching.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using Operands = std::pair<ExprPtr, ExprPtr>;

// A constant in the type of the value it is compared with, so that an index serves.
std::optional<Operands> inColumnType(const Form& left, const Form& right, Constants& constants) {
  if (left.isConstant() == right.isConstant()) {
    return std::nullopt;
  }
  const Form& constant = left.isConstant() ? left : right;
  const Form& other = left.isConstant() ? right : left;
  const ExprPtr value = valueOf(other, constants);
  const bool keepsItsValue = constant.isMoment()
                                 ? value->type.kind != TypeKind::Date || constant.space() == rdf::ValueSpace::Date
                                 : constant.space() != rdf::ValueSpace::Float;
  const ExprPtr bound = keepsItsValue ? constantAs(constant, value->type.kind, constants) : nullptr;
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
  Operands values{valueOf(left, constants), valueOf(right, constants)};
  return values.first->type == values.second->type ? values : Operands{inUtc(values.first), inUtc(values.second)};
}

std::optional<Operands> valueOperands(const Form& left, const Form& right, Constants& constants) {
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

bool isOpaqueLiteral(const Form& form) {
  return form.kind == rdf::TermKind::Literal && form.space() == rdf::ValueSpace::Other;
}

// RDFterm-equal: two different literals are unequal only if their datatypes are understood.
ExprPtr termsEqual(const Form& left, const Form& right, Constants& constants) {
  const ExprPtr same = matches(left, right, constants);
  const auto isComparableLiteral = [](const Form& form) {
    return form.kind == rdf::TermKind::Literal && form.space() != rdf::ValueSpace::LangString;
  };
  const bool undecided =
      (isOpaqueLiteral(left) || isOpaqueLiteral(right)) && isComparableLiteral(left) && isComparableLiteral(right);
  return undecided ? sql::when(same, sql::boolean(true)) : same;
}

}  // namespace

std::optional<Form> applyComparison(sparql::Function function, const Form& left, const Form& right, Context& context) {
  const std::string name(function == sparql::Function::NotEqual ? "<>" : sparql::nameOf(function));
  if (const std::optional<Operands> operands = valueOperands(left, right, context.constants)) {
    return booleanForm(sql::compare(operands->first, name, operands->second));
  }
  if (function == sparql::Function::Equal || function == sparql::Function::NotEqual) {
    const ExprPtr equal = termsEqual(left, right, context.constants);
    return booleanForm(function == sparql::Function::Equal ? equal : sql::negate(equal));
  }
  if (left.space() != rdf::ValueSpace::String || right.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  const auto side = [&](const Form& form, bool decides) {
    const ExprPtr text = textOf(form, context.constants);
    return decides ? sortable(text, context) : text;
  };
  return booleanForm(
      sql::compare(side(left, !left.isConstant() || right.isConstant()), name, side(right, !right.isConstant())));
}

}  // namespace coa::rewrite
