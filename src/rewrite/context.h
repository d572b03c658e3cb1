#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "mapping/rules.h"
#include "relational/relation.h"
#include "rewrite/term.h"
#include "sparql/algebra.h"

namespace coa::rewrite {

// By variable id. A variable that is missing is unbound.
using Terms = std::map<int, Term>;

// The state of one compilation.
struct Context {
  const sparql::Query& query;
  std::string_view text;
  mapping::RuleIndex& rules;
  schema::Catalog& catalog;
  Constants constants;
  sql::ColumnIds ids;
  Terms parameters;
  std::set<std::string> termsUsedAsValues;  // Classes and properties, as in VALUES ?p { :salary }.
  std::vector<base::Error> notices;
  // For each comparison: why its sides cannot be compared, or nothing once they could be in any branch.
  std::map<const sparql::Call*, std::string> mismatches;

  std::string columnName(int variable) const {
    return query.variables[variable].hidden ? "unnamed" : query.variables[variable].name;
  }
};

// What a pattern is told of its surroundings.
struct Scope {
  // Solutions in which one of these variables has none of these outlines will be thrown away.
  std::map<int, std::vector<Outline>> wanted;
  // The solution that an enclosing EXISTS is tested for.
  const Terms* outer = nullptr;
};

}  // namespace coa::rewrite
