#pragma once

#include <string>
#include <vector>

#include "relational/expr.h"

namespace coa::relational {

// Writes expressions for the printer, which knows what columns and subqueries look like.
class ExprPrinter {
 public:
  // Without values, parameters stay parameters.
  explicit ExprPrinter(const std::vector<std::string>* parameterValues) : parameterValues_(parameterValues) {}
  virtual ~ExprPrinter() = default;

  std::string expression(const ExprPtr& expr);
  std::string list(const Exprs& exprs);
  std::string conjunction(const Exprs& conditions, const std::string& separator);

 private:
  virtual std::string columnName(ColumnId id) = 0;
  virtual std::string subquery(const RelationPtr& query) = 0;

  std::string operand(const ExprPtr& expr);
  std::string comparand(const ExprPtr& expr, const Type& other);
  std::string constant(const Expr& expr, bool typeIsKnown) const;
  std::string operatorCall(const Expr& expr);
  std::string fragmentText(const Expr& expr);
  std::string windowCall(const Expr& expr);
  std::string negation(const ExprPtr& condition);
  std::string membership(const Expr& expr, const char* keyword);
  std::string caseExpression(const Exprs& arms);

  const std::vector<std::string>* parameterValues_;
};

}  // namespace coa::relational
