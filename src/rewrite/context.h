#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "mapping/rules.h"
#include "relational/relation.h"
#include "rewrite/allowance.h"
#include "rewrite/term.h"
#include "sparql/algebra.h"

namespace coa::rewrite {

class ServiceCalls;

// By variable id. A variable that is missing is unbound.
using Terms = std::map<int, Term>;

struct PatternUses;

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

  std::map<std::string, schema::TablePtr> opaqueQueries;  // By their text.
  int addedVariables = 0;
  bool rewrites = true;
  bool reasoning = true;
  Allowance allowance;
  bool readsSystemGraph = false;
  std::shared_ptr<const PatternUses> patternUses;  // Made when reasoning first needs it.
  ServiceCalls* services = nullptr;
  // Only while explaining: every value that each variable was given.
  std::optional<std::map<int, Exprs>> bindings;

  void noteBindings(const Terms& terms) {
    for (auto entry = terms.begin(); bindings && entry != terms.end(); ++entry) {
      for (const Form& form : entry->second.forms) {
        Exprs& values = (*bindings)[entry->first];
        values.insert(values.end(), form.values.begin(), form.values.end());
      }
    }
  }

  // One that the query does not have.
  sparql::Variable freshVariable() { return {static_cast<int>(query.variables.size()) + addedVariables++}; }
  bool isHidden(int variable) const {
    return static_cast<std::size_t>(variable) >= query.variables.size() || query.variables[variable].hidden;
  }
  std::string columnName(int variable) const { return isHidden(variable) ? "unnamed" : query.variables[variable].name; }
};

// What a pattern is told of its surroundings.
struct Scope {
  // Solutions in which one of these variables has none of these outlines will be thrown away.
  std::map<int, std::vector<Outline>> wanted;
  // The solution that an enclosing EXISTS is tested for.
  const Terms* outer = nullptr;
  // Inside GRAPH: the graph, or a hidden variable that every pattern binds to it.
  std::optional<sparql::Node> graph;
  bool anyGraph = false;  // The query wrote a variable there.

  // For a pattern whose solutions are not simply joined with those around it.
  Scope wantingAll() const { return {{}, outer, graph, anyGraph}; }
};

}  // namespace coa::rewrite
