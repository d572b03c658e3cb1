#include "relational/expr.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/error.h"
#include "base/limits.h"
#include "relational/relation.h"

namespace coa::relational {
namespace {

// Past this many, a list is no longer searched for repeats, which would be quadratic.
constexpr std::size_t kLongestSearchedList = 200;

ExprPtr makeExpr(ExprKind kind, Type type, std::string text, Exprs arguments, Traits traits) {
  Expr expr{kind, std::move(type), 0, std::move(text), std::move(arguments), nullptr, traits, 1};
  for (const ExprPtr& argument : expr.arguments) {
    if (isStrict(expr) && isNull(argument)) {
      return null(expr.type);
    }
    expr.weight += argument->weight;
    expr.height = std::max(expr.height, argument->height + 1);
    expr.traits.isVolatile |= argument->traits.isVolatile;
  }
  checkWeight(expr.weight);
  if (expr.height > limits::kSqlNesting) {
    throw base::Error(sqlstate::kStatementTooComplex, "query is too complex")
        .withDetail("An expression in its SQL would nest more than " + std::to_string(limits::kSqlNesting) + " deep.");
  }
  return std::make_shared<const Expr>(std::move(expr));
}

ExprPtr makeLeaf(ExprKind kind, Type type, int id, std::string text, Nulls nulls) {
  return std::make_shared<const Expr>(
      Expr{kind, std::move(type), id, std::move(text), {}, nullptr, {.nulls = nulls}, 1});
}

void addOnce(Exprs& list, const ExprPtr& expr) {
  if (list.size() > kLongestSearchedList ||
      std::ranges::none_of(list, [&](const ExprPtr& member) { return same(member, expr); })) {
    list.push_back(expr);
  }
}

// AND, whose neutral value is true, or OR, whose neutral value is false.
ExprPtr connect(ExprKind kind, const Exprs& conditions, bool neutral) {
  Exprs kept;
  for (const ExprPtr& condition : conditions) {
    if (condition->kind == ExprKind::Literal) {
      if (isTrue(condition) != neutral) {
        return condition;
      }
    } else if (condition->kind == kind) {
      std::ranges::for_each(condition->arguments, [&](const ExprPtr& part) { addOnce(kept, part); });
    } else {
      addOnce(kept, condition);
    }
  }
  if (kept.size() <= 1) {
    return kept.empty() ? boolean(neutral) : kept[0];
  }
  const bool neverNull = std::ranges::all_of(kept, [](const ExprPtr& e) { return e->traits.nulls == Nulls::Never; });
  return makeExpr(kind, TypeKind::Boolean, {}, std::move(kept), {.nulls = neverNull ? Nulls::Never : Nulls::Unknown});
}

bool isEquality(const ExprPtr& expr) { return expr->kind == ExprKind::Operator && expr->text == "="; }

// x = 1 OR x = 2 as x IN (1, 2), if the alternatives have that form.
ExprPtr asInList(const Exprs& alternatives) {
  Exprs list;
  for (const ExprPtr& alternative : alternatives) {
    if (!isEquality(alternative) || !isConstant(alternative->arguments[1]) ||
        !same(alternative->arguments[0], alternatives[0]->arguments[0])) {
      return nullptr;
    }
    list.push_back(alternative->arguments[1]);
  }
  return isIn(alternatives[0]->arguments[0], std::move(list));
}

// Integers of any width compare as they are, and a cast would hide the column from its index.
ExprPtr withoutWidening(const ExprPtr& integer) {
  return integer->kind == ExprKind::Cast && integer->traits.injective ? integer->arguments[0] : integer;
}

bool isGuard(const ExprPtr& expr) { return expr->kind == ExprKind::Case && expr->arguments.size() == 2; }

// Peels guards off an expression and off the arguments that it is strict in.
ExprPtr withoutGuards(const ExprPtr& expr, Exprs& conditions) {
  base::checkpoint();
  if (isGuard(expr) && !expr->traits.isVolatile) {
    addCondition(conditions, expr->arguments[0]);
    return withoutGuards(expr->arguments[1], conditions);
  }
  if (!isStrict(*expr)) {
    return expr;
  }
  Exprs arguments;
  for (const ExprPtr& argument : expr->arguments) {
    arguments.push_back(withoutGuards(argument, conditions));
  }
  return arguments == expr->arguments ? expr : withArguments(*expr, std::move(arguments));
}

}  // namespace

ExprPtr column(ColumnId id, Type type) { return makeLeaf(ExprKind::Column, std::move(type), id, {}, Nulls::Unknown); }

ExprPtr literal(std::string text, Type type) {
  return makeLeaf(ExprKind::Literal, std::move(type), 0, std::move(text), Nulls::Never);
}

ExprPtr textLiteral(std::string text) { return literal(std::move(text), TypeKind::Text); }

ExprPtr integerLiteral(std::int64_t value) {
  return literal(std::to_string(value), std::in_range<std::int32_t>(value) ? TypeKind::Integer : TypeKind::BigInt);
}

ExprPtr boolean(bool value) {
  static const ExprPtr kTrue = literal("true", TypeKind::Boolean);
  static const ExprPtr kFalse = literal("false", TypeKind::Boolean);
  return value ? kTrue : kFalse;
}

ExprPtr null(Type type) { return makeLeaf(ExprKind::Null, std::move(type), 0, {}, Nulls::Unknown); }

ExprPtr parameter(int index, Type type) {
  return makeLeaf(ExprKind::Parameter, std::move(type), index, {}, Nulls::Never);
}

ExprPtr binary(ExprPtr left, std::string name, ExprPtr right, Type type, Traits traits) {
  return makeExpr(ExprKind::Operator, std::move(type), std::move(name), {std::move(left), std::move(right)}, traits);
}

ExprPtr prefix(std::string name, ExprPtr operand) {
  Type type = operand->type;
  return makeExpr(ExprKind::Operator, std::move(type), std::move(name), {std::move(operand)}, {});
}

ExprPtr compare(ExprPtr left, std::string name, ExprPtr right) {
  if (left->type.isInteger() && right->type.isInteger()) {
    left = withoutWidening(left);
    right = withoutWidening(right);
  }
  if (name == "=" || name == "<>") {
    const bool bothSpelled = left->kind == ExprKind::Literal && right->kind == ExprKind::Literal &&
                             left->type.kind == right->type.kind &&
                             (left->type.kind == TypeKind::Text || left->type.kind == TypeKind::Boolean);
    if (bothSpelled) {
      return boolean((left->text == right->text) == (name == "="));
    }
    if (same(left, right)) {
      return when(isNotNull(left), boolean(name == "="));
    }
    if (isConstant(left) && !isConstant(right)) {
      std::swap(left, right);
    }
  }
  return binary(std::move(left), std::move(name), std::move(right), TypeKind::Boolean);
}

ExprPtr equal(ExprPtr left, ExprPtr right) { return compare(std::move(left), "=", std::move(right)); }

ExprPtr function(std::string name, Exprs arguments, Type type, Traits traits) {
  return makeExpr(ExprKind::Function, std::move(type), std::move(name), std::move(arguments), traits);
}

ExprPtr fragment(const std::vector<std::string>& pieces, Exprs arguments, Type type) {
  std::string text = pieces.at(0);
  std::for_each(pieces.begin() + 1, pieces.end(),
                [&](const std::string& piece) { text.append(1, '\0').append(piece); });
  return makeExpr(ExprKind::Fragment, std::move(type), std::move(text), std::move(arguments),
                  {.nulls = Nulls::Unknown});
}

ExprPtr cast(ExprPtr operand, Type type) {
  const Type& from = operand->type;
  if (from == type && !(from.detail && from.detail->looseEquality && !type.detail)) {
    return operand;
  }
  const bool undoesText =
      operand->kind == ExprKind::Cast && from.kind == TypeKind::Text && operand->arguments[0]->type == type;
  if (undoesText && (type.kind == TypeKind::Other || type.kind == TypeKind::Jsonb)) {
    return operand->arguments[0];
  }
  const bool widening = from.isInteger() && type.kind > from.kind && type.kind <= TypeKind::Numeric;
  if (widening && operand->kind == ExprKind::Literal) {
    return literal(operand->text, std::move(type));
  }
  const bool injective = widening || type.kind == TypeKind::Text;
  return makeExpr(ExprKind::Cast, std::move(type), {}, {std::move(operand)}, {.injective = injective});
}

ExprPtr keptCast(ExprPtr operand, Type type) {
  return makeExpr(ExprKind::Cast, std::move(type), {}, {std::move(operand)}, {});
}

ExprPtr collate(ExprPtr operand, std::string collation) {
  return makeExpr(ExprKind::Collate, TypeKind::Text, std::move(collation), {std::move(operand)}, {.injective = true});
}

ExprPtr allOf(const Exprs& conditions) { return connect(ExprKind::And, conditions, true); }

ExprPtr anyOf(const Exprs& conditions) {
  ExprPtr result = connect(ExprKind::Or, conditions, false);
  ExprPtr list = result->kind == ExprKind::Or ? asInList(result->arguments) : nullptr;
  return list ? list : result;
}

ExprPtr negate(ExprPtr condition) {
  if (condition->kind == ExprKind::Literal) {
    return boolean(!isTrue(condition));
  }
  if (condition->kind == ExprKind::Not) {
    return condition->arguments[0];
  }
  if (isEquality(condition)) {
    return compare(condition->arguments[0], "<>", condition->arguments[1]);
  }
  const Nulls nulls = condition->traits.nulls == Nulls::Never ? Nulls::Never : Nulls::FromArguments;
  return makeExpr(ExprKind::Not, TypeKind::Boolean, {}, {std::move(condition)}, {.nulls = nulls});
}

ExprPtr isNotNull(const ExprPtr& operand) {
  base::checkpoint();
  if (isNull(operand) || operand->traits.nulls == Nulls::Never) {
    return boolean(!isNull(operand));
  }
  if (operand->traits.nulls == Nulls::FromArguments || operand->kind == ExprKind::Coalesce) {
    Exprs tests;
    std::ranges::transform(operand->arguments, std::back_inserter(tests), isNotNull);
    return operand->kind == ExprKind::Coalesce ? anyOf(tests) : allOf(tests);
  }
  if (isGuard(operand) && operand->arguments[0]->traits.nulls == Nulls::Never) {
    return allOf({operand->arguments[0], isNotNull(operand->arguments[1])});
  }
  return makeExpr(ExprKind::IsNotNull, TypeKind::Boolean, {}, {operand}, {.nulls = Nulls::Never});
}

ExprPtr isIn(ExprPtr operand, Exprs list) {
  if (list.size() <= 1) {
    return list.empty() ? boolean(false) : equal(std::move(operand), std::move(list[0]));
  }
  const bool nullMember = std::ranges::any_of(list, [](const ExprPtr& e) { return e->traits.nulls != Nulls::Never; });
  list.insert(list.begin(), std::move(operand));
  return makeExpr(ExprKind::In, TypeKind::Boolean, {}, std::move(list),
                  {.nulls = nullMember ? Nulls::Unknown : Nulls::FromArguments});
}

ExprPtr caseOf(const Exprs& arms) {
  Exprs kept;
  for (std::size_t i = 0; i < arms.size(); i += 2) {
    if (i + 1 == arms.size() || isTrue(arms[i])) {
      kept.push_back(arms[std::min(i + 1, arms.size() - 1)]);
      break;
    }
    if (!isFalse(arms[i]) && !isNull(arms[i])) {
      kept.insert(kept.end(), {arms[i], arms[i + 1]});
    }
  }
  while (!kept.empty() && isNull(kept.back())) {
    kept.resize(kept.size() - (kept.size() % 2 == 0 ? 2 : 1));
  }
  if (kept.size() <= 1) {
    return kept.empty() ? null(arms.back()->type) : kept[0];
  }
  if (kept.size() == 2) {
    return when(kept[0], kept[1]);
  }
  Type type = kept[1]->type;
  return makeExpr(ExprKind::Case, std::move(type), {}, std::move(kept), {.nulls = Nulls::Unknown});
}

ExprPtr when(const ExprPtr& condition, const ExprPtr& value) {
  if (isTrue(condition)) {
    return value;
  }
  Exprs needed;
  addCondition(needed, condition);
  const ExprPtr& bare = isGuard(value) ? value->arguments[1] : value;
  if (isGuard(value)) {
    addCondition(needed, value->arguments[0]);
  }
  std::erase_if(needed, [&](const ExprPtr& test) {
    return test->kind == ExprKind::IsNotNull && isNullWith(bare, test->arguments[0]);
  });
  ExprPtr guard = allOf(needed);
  if (isTrue(guard)) {
    return bare;
  }
  if (isFalse(guard) || isNull(bare)) {
    return null(bare->type);
  }
  return makeExpr(ExprKind::Case, bare->type, {}, {std::move(guard), bare}, {.nulls = Nulls::Unknown});
}

ExprPtr ifThenElse(const ExprPtr& condition, const ExprPtr& whenTrue, const ExprPtr& whenFalse) {
  if (condition->kind == ExprKind::Literal || isNull(condition) || isNull(whenFalse)) {
    return isFalse(condition) ? whenFalse : when(condition, whenTrue);
  }
  return makeExpr(ExprKind::IfThenElse, whenTrue->type, {}, {condition, whenTrue, whenFalse},
                  {.nulls = Nulls::Unknown});
}

ExprPtr coalesce(const Exprs& values) {
  Exprs kept;
  for (const ExprPtr& value : values) {
    if (!isNull(value)) {
      addOnce(kept, value);
    }
    if (value->traits.nulls == Nulls::Never) {
      break;
    }
  }
  if (kept.size() <= 1) {
    return kept.empty() ? values.at(0) : kept[0];
  }
  const Nulls nulls = kept.back()->traits.nulls == Nulls::Never ? Nulls::Never : Nulls::Unknown;
  Type type = kept[0]->type;
  return makeExpr(ExprKind::Coalesce, std::move(type), {}, std::move(kept), {.nulls = nulls});
}

ExprPtr row(Exprs fields) {
  return makeExpr(ExprKind::Row, TypeKind::Other, {}, std::move(fields), {.nulls = Nulls::Never});
}

ExprPtr aggregate(std::string name, Exprs arguments, Type type, bool distinct) {
  const Nulls nulls = name == "count" ? Nulls::Never : Nulls::Unknown;
  return makeExpr(ExprKind::Aggregate, std::move(type), std::move(name), std::move(arguments),
                  {.nulls = nulls, .distinct = distinct});
}

ExprPtr withinGroup(ExprPtr orderedSetAggregate, ExprPtr order) {
  Type type = orderedSetAggregate->type;
  return makeExpr(ExprKind::WithinGroup, std::move(type), {}, {std::move(orderedSetAggregate), std::move(order)},
                  {.nulls = Nulls::Unknown});
}

ExprPtr filtered(ExprPtr aggregateCall, ExprPtr condition) {
  if (isTrue(condition)) {
    return aggregateCall;
  }
  if (aggregateCall->kind == ExprKind::Filtered) {
    return filtered(aggregateCall->arguments[0], allOf({aggregateCall->arguments[1], condition}));
  }
  Type type = aggregateCall->type;
  const Nulls nulls = aggregateCall->traits.nulls;
  return makeExpr(ExprKind::Filtered, std::move(type), {}, {std::move(aggregateCall), std::move(condition)},
                  {.nulls = nulls});
}

ExprPtr rowNumber() {
  return makeExpr(ExprKind::RowNumber, TypeKind::BigInt, {}, {}, {.nulls = Nulls::Never, .isVolatile = true});
}

ExprPtr over(ExprPtr call, Exprs partition, Exprs order) {
  Type type = call->type;
  return makeExpr(ExprKind::Window, std::move(type), {},
                  {std::move(call), row(std::move(partition)), row(std::move(order))}, {.nulls = Nulls::Unknown});
}

ExprPtr exists(RelationPtr query) {
  const std::size_t weight = query->weight + 1;
  return std::make_shared<const Expr>(
      Expr{ExprKind::Exists, TypeKind::Boolean, 0, {}, {}, std::move(query), {.nulls = Nulls::Never}, weight});
}

ExprPtr withArguments(const Expr& original, Exprs arguments) {
  switch (original.kind) {
    case ExprKind::And:
      return allOf(arguments);
    case ExprKind::Or:
      return anyOf(arguments);
    case ExprKind::Not:
      return negate(arguments[0]);
    case ExprKind::IsNotNull:
      return isNotNull(arguments[0]);
    case ExprKind::In:
      return isIn(arguments[0], Exprs(arguments.begin() + 1, arguments.end()));
    case ExprKind::Case:
      return caseOf(arguments);
    case ExprKind::IfThenElse:
      return ifThenElse(arguments[0], arguments[1], arguments[2]);
    case ExprKind::Coalesce:
      return coalesce(arguments);
    case ExprKind::Cast:
      // Only keptCast makes a cast to the operand's own type, other than to text.
      return original.arguments[0]->type == original.type && !original.traits.injective
                 ? keptCast(arguments[0], original.type)
                 : cast(arguments[0], original.type);
    case ExprKind::Filtered:
      return filtered(arguments[0], arguments[1]);
    case ExprKind::Operator:
      if (original.text == "=" || original.text == "<>") {
        return compare(arguments[0], original.text, arguments[1]);
      }
      [[fallthrough]];
    default:
      return makeExpr(original.kind, original.type, original.text, std::move(arguments), original.traits);
  }
}

bool isTrue(const ExprPtr& expr) {
  return expr->kind == ExprKind::Literal && expr->type.kind == TypeKind::Boolean && expr->text == "true";
}

bool isFalse(const ExprPtr& expr) {
  return expr->kind == ExprKind::Literal && expr->type.kind == TypeKind::Boolean && expr->text == "false";
}

bool same(const ExprPtr& left, const ExprPtr& right) {
  if (left->kind != right->kind || left->id != right->id || left->weight != right->weight || left->traits.isVolatile) {
    return false;
  }
  if (left == right || left->kind == ExprKind::Column) {
    return true;
  }
  base::checkpoint();
  return left->text == right->text && left->type == right->type && left->traits == right->traits &&
         left->query == right->query && std::ranges::equal(left->arguments, right->arguments, same);
}

bool isNullWith(const ExprPtr& expr, const ExprPtr& operand) {
  if (expr->weight <= operand->weight) {
    return same(expr, operand);
  }
  base::checkpoint();
  if (isGuard(expr)) {
    return isNullWith(expr->arguments[1], operand);
  }
  return isStrict(*expr) &&
         std::ranges::any_of(expr->arguments, [&](const ExprPtr& argument) { return isNullWith(argument, operand); });
}

void addCondition(Exprs& conditions, const ExprPtr& condition) {
  const bool nullTest = condition->kind == ExprKind::IsNotNull;
  const ExprPtr& tested = nullTest ? condition->arguments[0] : condition;
  const ExprPtr bare = withoutGuards(tested, conditions);
  if (bare != tested) {
    addCondition(conditions, nullTest ? isNotNull(bare) : bare);
  } else if (condition->kind == ExprKind::And) {
    std::ranges::for_each(condition->arguments, [&](const ExprPtr& part) { addCondition(conditions, part); });
  } else if (isNull(condition) || isFalse(condition)) {
    conditions = {boolean(false)};
  } else if (!isTrue(condition) && (conditions.empty() || !isFalse(conditions[0]))) {
    addOnce(conditions, condition);
  }
}

}  // namespace coa::relational
