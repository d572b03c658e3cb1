#include "relational/expr_printer.h"

#include <algorithm>

#include "base/cancellation.h"
#include "schema/quoting.h"

namespace coa::relational {
namespace {

bool needsParentheses(const Expr& expr) {
  using enum ExprKind;
  return expr.kind == Operator || expr.kind == Collate || expr.kind == And || expr.kind == Or || expr.kind == Not ||
         expr.kind == IsNotNull || expr.kind == In;
}

bool isPlainNumber(std::string_view text) {
  return !text.empty() && text.front() != '.' && text.back() != '.' && std::ranges::count(text, '.') <= 1 &&
         std::ranges::all_of(text, [](char c) { return (c >= '0' && c <= '9') || c == '.'; });
}

// On a row, IS NULL looks at the fields.
bool mayBeRow(const ExprPtr& expr) { return expr->type.kind == TypeKind::Other; }

bool isComparison(const Expr& expr) { return expr.type.kind == TypeKind::Boolean; }

}  // namespace

std::string ExprPrinter::expression(const ExprPtr& expr) {
  base::checkpoint();
  const Exprs& arguments = expr->arguments;
  switch (expr->kind) {
    case ExprKind::Column:
      return columnName(expr->id);
    case ExprKind::Literal:
    case ExprKind::Parameter:
      return constant(*expr, false);
    case ExprKind::Null:
      return "NULL::" + expr->type.sqlName();
    case ExprKind::Operator:
      return operatorCall(*expr);
    case ExprKind::Function:
      return expr->text + "(" + list(arguments) + ")";
    case ExprKind::Fragment:
      return fragmentText(*expr);
    case ExprKind::Cast:
      return operand(arguments[0]) + "::" + expr->type.sqlName();
    case ExprKind::Collate:
      return operand(arguments[0]) + " COLLATE " + expr->text;
    case ExprKind::And:
      return conjunction(arguments, " AND ");
    case ExprKind::Or:
      return conjunction(arguments, " OR ");
    case ExprKind::Not:
      return negation(arguments[0]);
    case ExprKind::IsNotNull:
      return operand(arguments[0]) + (mayBeRow(arguments[0]) ? " IS DISTINCT FROM NULL" : " IS NOT NULL");
    case ExprKind::In:
      return membership(*expr, " IN (");
    case ExprKind::Case:
      return caseExpression(arguments);
    case ExprKind::IfThenElse: {
      std::string out = "CASE " + operand(arguments[0]);
      out += " WHEN true THEN " + expression(arguments[1]);
      return out + " WHEN false THEN " + expression(arguments[2]) + " END";
    }
    case ExprKind::Coalesce:
      return "COALESCE(" + list(arguments) + ")";
    case ExprKind::Row:
      return "ROW(" + list(arguments) + ")";
    case ExprKind::Aggregate:
      return expr->text + (expr->traits.distinct ? "(DISTINCT " : "(") + (arguments.empty() ? "*" : list(arguments)) +
             ")";
    case ExprKind::WithinGroup: {
      const std::string call = arguments[0]->text + "(" + list(arguments[0]->arguments);
      return call + ") WITHIN GROUP (ORDER BY " + expression(arguments[1]) + ")";
    }
    case ExprKind::Filtered: {
      const std::string call = expression(arguments[0]);
      return call + " FILTER (WHERE " + expression(arguments[1]) + ")";
    }
    case ExprKind::RowNumber:
      return "row_number() OVER ()";
    case ExprKind::Window:
      return windowCall(*expr);
    case ExprKind::Exists:
      return "EXISTS " + subquery(expr->query);
  }
  return {};
}

std::string ExprPrinter::list(const Exprs& exprs) {
  std::string out;
  for (const ExprPtr& expr : exprs) {
    out += (out.empty() ? "" : ", ") + expression(expr);
  }
  return out;
}

std::string ExprPrinter::conjunction(const Exprs& conditions, const std::string& separator) {
  std::string out;
  for (const ExprPtr& condition : conditions) {
    const bool nested = conditions.size() > 1 && (condition->kind == ExprKind::And || condition->kind == ExprKind::Or);
    out += (out.empty() ? "" : separator) + (nested ? operand(condition) : expression(condition));
  }
  return out.empty() ? "true" : out;
}

std::string ExprPrinter::operand(const ExprPtr& expr) {
  return needsParentheses(*expr) ? "(" + expression(expr) + ")" : expression(expr);
}

// A quoted constant takes the type of what it is compared with, so it needs no cast when that is its own.
std::string ExprPrinter::comparand(const ExprPtr& expr, const Type& other) {
  const bool spelled = expr->kind == ExprKind::Literal || expr->kind == ExprKind::Parameter;
  return spelled ? constant(*expr, expr->type == other) : operand(expr);
}

std::string ExprPrinter::constant(const Expr& expr, bool typeIsKnown) const {
  if (expr.kind == ExprKind::Parameter && parameterValues_ == nullptr) {
    return "$" + std::to_string(expr.id + 1);
  }
  const std::string& text = expr.kind == ExprKind::Parameter ? parameterValues_->at(expr.id) : expr.text;
  const TypeKind kind = expr.type.kind;
  if (kind == TypeKind::Boolean && (text == "true" || text == "false")) {
    return text;
  }
  if (expr.type.isNumber() && kind != TypeKind::Real && isPlainNumber(text)) {
    const bool readsAsItsType =
        kind == TypeKind::Integer || (kind == TypeKind::Numeric && text.find('.') != std::string::npos);
    return typeIsKnown || readsAsItsType ? text : text + "::" + expr.type.sqlName();
  }
  const std::string quoted = schema::quoteString(text);
  return typeIsKnown || kind == TypeKind::Text ? quoted : quoted + "::" + expr.type.sqlName();
}

std::string ExprPrinter::operatorCall(const Expr& expr) {
  const ExprPtr& left = expr.arguments[0];
  if (expr.arguments.size() == 1) {
    return expr.text + " " + operand(left);
  }
  const ExprPtr& right = expr.arguments[1];
  const bool chained = left->kind == ExprKind::Operator && left->text == expr.text && !isComparison(expr);
  const std::string head = (chained ? expression(left) : operand(left)) + " " + expr.text + " ";
  return head + (isComparison(expr) && !isConstant(left) ? comparand(right, left->type) : operand(right));
}

std::string ExprPrinter::fragmentText(const Expr& expr) {
  std::string out = "(";
  auto argument = expr.arguments.begin();
  for (const char c : expr.text) {
    out += c == '\0' ? operand(*argument++) : std::string(1, c);
  }
  return out + ")";
}

std::string ExprPrinter::windowCall(const Expr& expr) {
  const Exprs& partition = expr.arguments[1]->arguments;
  const Exprs& order = expr.arguments[2]->arguments;
  std::string out = expression(expr.arguments[0]) + " OVER (";
  out += partition.empty() ? "" : "PARTITION BY " + list(partition) + (order.empty() ? "" : " ");
  return out + (order.empty() ? "" : "ORDER BY " + list(order)) + ")";
}

std::string ExprPrinter::negation(const ExprPtr& condition) {
  if (condition->kind == ExprKind::IsNotNull) {
    const ExprPtr& tested = condition->arguments[0];
    return operand(tested) + (mayBeRow(tested) ? " IS NOT DISTINCT FROM NULL" : " IS NULL");
  }
  return condition->kind == ExprKind::In ? membership(*condition, " NOT IN (") : "NOT " + operand(condition);
}

std::string ExprPrinter::membership(const Expr& expr, const char* keyword) {
  const ExprPtr& tested = expr.arguments[0];
  std::string out = operand(tested) + keyword;
  for (std::size_t i = 1; i < expr.arguments.size(); ++i) {
    out += (i > 1 ? ", " : "") + comparand(expr.arguments[i], tested->type);
  }
  return out + ")";
}

std::string ExprPrinter::caseExpression(const Exprs& arms) {
  std::string out = "CASE";
  for (std::size_t i = 0; i < arms.size(); ++i) {
    const char* keyword = i + 1 == arms.size() ? " ELSE " : " WHEN ";
    out += (i % 2 == 1 ? " THEN " : keyword) + expression(arms[i]);
  }
  return out + " END";
}

}  // namespace coa::relational
