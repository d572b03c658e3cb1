#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "sqltext/expression.h"

namespace coa::sqltext {

// From an expression of libpg_query's tree, whose locations point into `sql`. Any node it does not know is refused.
Node convertExpression(const nlohmann::json& tree, const std::string& sql, const std::string& what);

}  // namespace coa::sqltext
