#include "provenance/template_lint.h"

#include <algorithm>

#include "base/error.h"
#include "sparql/constants.h"
#include "sparql/lexer.h"

namespace coa::provenance {
namespace {

base::Error badTemplate(std::string problem, std::string hint) {
  return base::Error(sqlstate::kInvalidObjectDefinition, std::move(problem)).withHint(std::move(hint));
}

// Left undeclared, it would match everything.
void checkDollarVariables(std::string_view text, const TemplateTerms& terms) {
  const sparql::Source source(text);
  for (sparql::Lexer lexer(source); !lexer.at(sparql::TokenKind::End); lexer.advance()) {
    const std::string_view token = lexer.token().text;
    if (lexer.at(sparql::TokenKind::Var) && token.starts_with('$') &&
        !terms.parameters.contains(std::string(token.substr(1)))) {
      throw badTemplate(std::string(token) + " is not a declared parameter",
                        "Declare it, or write an ordinary variable with \"?\".");
    }
  }
}

void checkEveryVariableIsBound(const sparql::Query& query, const sparql::ConstantUses& uses,
                               const TemplateTerms& terms) {
  const std::set<sparql::Variable> bound(uses.bound.begin(), uses.bound.end());
  for (std::size_t id = 0; id < query.variables.size(); ++id) {
    const sparql::VariableInfo& variable = query.variables[id];
    if (!variable.hidden && !bound.contains({static_cast<int>(id)}) && !terms.parameters.contains(variable.name)) {
      throw badTemplate("?" + variable.name + " never has a value",
                        "Check its spelling, or declare it as a parameter.");
    }
  }
}

void checkNoFreeParameter(const std::vector<sparql::Node>& nodes, const std::string& what, const sparql::Query& query,
                          const TemplateTerms& terms) {
  for (const sparql::Node& node : nodes) {
    const auto* variable = std::get_if<sparql::Variable>(&node);
    if (variable != nullptr && terms.freeParameters.contains(query.variables[variable->id].name)) {
      throw badTemplate("parameter \"" + query.variables[variable->id].name + "\" would let the caller choose any " +
                            what + " that the owner can read",
                        "List its \"values\", and do not make it optional.");
    }
  }
}

}  // namespace

void lintTemplate(const sparql::Query& query, std::string_view text, const TemplateTerms& terms) {
  const sparql::ConstantUses uses = sparql::constantUsesOf(query);
  checkDollarVariables(text, terms);
  checkEveryVariableIsBound(query, uses, terms);
  if (!terms.runsAsOwner) {
    return;
  }
  if (!query.endpoints.empty()) {
    throw badTemplate("a template that runs as its owner cannot use SERVICE", "Let it run as its caller.");
  }
  checkNoFreeParameter(uses.predicates, "predicate", query, terms);
  checkNoFreeParameter(uses.graphs, "graph", query, terms);
}

}  // namespace coa::provenance
