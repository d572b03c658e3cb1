#pragma once

#include <string>

#include "relational/expr.h"

// All that a metric may call. A steward's expression runs with each reader's rights, so these are the functions and
// operators of pg_catalog that read nothing but their arguments. The types found here serve the printer and the
// choice of division; the server has the last word on them.
namespace coa::metric {

bool isAggregate(const std::string& name);

// Each refuses a name that is not on its list.
void checkFunction(const std::string& name);
relational::ExprPtr callAggregate(const std::string& name, relational::Exprs arguments, bool distinct);
relational::ExprPtr callOrderedAggregate(const std::string& name, relational::Exprs arguments,
                                         const relational::ExprPtr& order);
relational::ExprPtr callFunction(const std::string& name, relational::Exprs arguments);
relational::ExprPtr applyOperator(const std::string& name, relational::ExprPtr left, relational::ExprPtr right);
relational::ExprPtr applyPrefix(const std::string& name, relational::ExprPtr operand);
// `modifiers` is empty, or such as "(10, 2)".
relational::ExprPtr castToNamed(relational::ExprPtr operand, const std::string& typeName, const std::string& modifiers);

// The value, or for a type that has no equality, such as json or point, a form of it that has.
relational::ExprPtr groupable(const relational::ExprPtr& value);
relational::ExprPtr arrayOf(relational::Exprs elements);

// A quoted string or a NULL, which takes the type of what it meets.
bool isUntyped(const relational::ExprPtr& value);
// Gives untyped strings and nulls the type of the values beside them, as SQL does.
void makeAlike(relational::Exprs& values);

}  // namespace coa::metric
