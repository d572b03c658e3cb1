#pragma once

#include <string>
#include <vector>

#include "relational/relation.h"

namespace coa::relational {

// The SQL of a Select, the same for the same tree. Parameters are $1, $2, ...
std::string printSql(const RelationPtr& select);
// With these values written in place of the parameters.
std::string printSql(const RelationPtr& select, const std::vector<std::string>& parameterValues);

}  // namespace coa::relational
