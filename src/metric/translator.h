#pragma once

#include <vector>

#include "metric/context.h"
#include "relational/expr.h"
#include "sqltext/expression.h"

namespace coa::metric {

// From SQL as written to relational expressions. What names and aggregates mean is left to a subclass, since it
// differs between the inside of an aggregate and the outside.
class Translator {
 public:
  explicit Translator(Context& context) : context_(context) {}
  virtual ~Translator() = default;

  relational::ExprPtr value(const sqltext::Node& node);
  relational::ExprPtr condition(const sqltext::Node& node);
  relational::Exprs values(const std::vector<sqltext::Node>& nodes);

 protected:
  virtual relational::ExprPtr name(const sqltext::Node& node) = 0;
  virtual relational::ExprPtr aggregate(const sqltext::Node& node) = 0;
  // Null leaves a node to its ordinary meaning.
  virtual relational::ExprPtr special(const sqltext::Node& node) = 0;

  Context& context_;

 private:
  relational::ExprPtr operation(const sqltext::Node& node);
  relational::ExprPtr connective(const sqltext::Node& node);
  relational::ExprPtr choice(const sqltext::Node& node);
  relational::ExprPtr cast(const sqltext::Node& node);
  relational::ExprPtr call(const sqltext::Node& node);
  relational::Exprs alikeValues(const sqltext::Node& node);
  relational::ExprPtr checkedSql(const sqltext::Node& node);
  // With `tested`, whether that is among its rows.
  relational::ExprPtr subquery(const sqltext::Node& call, const sqltext::Node* tested);
  relational::ExprPtr membership(const sqltext::Node& node);
};

// An aggregate call, with or without WITHIN GROUP and FILTER.
bool isAggregateCall(const sqltext::Node& node);

}  // namespace coa::metric
