#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "rewrite/compiler.h"
#include "shacl/path.h"
#include "sparql/algebra.h"

// Writes SPARQL algebra about sets of nodes.
namespace coa::shacl {

using sparql::Expression;
using sparql::Function;
using sparql::PatternPtr;
using sparql::Variable;

template <class Node>
PatternPtr patternOf(Node node) {
  return std::make_shared<const sparql::Pattern>(sparql::Pattern{std::move(node)});
}

// Either may be null.
PatternPtr joined(const PatternPtr& left, const PatternPtr& right);
PatternPtr filtered(PatternPtr input, Expression condition);
PatternPtr selected(PatternPtr input, std::vector<Variable> projection, bool distinct);

inline Expression valueOf(Variable variable) { return {variable}; }
inline Expression call(Function function, std::vector<Expression> arguments) {
  return {sparql::Call{function, std::move(arguments), {}}};
}
inline Expression negated(Expression condition) { return call(Function::Not, {std::move(condition)}); }
inline Expression allOf(std::vector<Expression> conditions) { return call(Function::And, std::move(conditions)); }
inline Expression anyOf(std::vector<Expression> conditions) { return call(Function::Or, std::move(conditions)); }
inline Expression exists(PatternPtr pattern) { return {sparql::Exists{std::move(pattern)}}; }
inline Expression sameTerm(Variable left, Expression right) {
  return call(Function::SameTerm, {valueOf(left), std::move(right)});
}

// Focus nodes or value nodes. The pattern has one solution for each node and each way of reaching it.
struct Nodes {
  Variable node;
  PatternPtr pattern;
  std::vector<Variable> via;  // The focus nodes that led here.
};

// A condition on one of the nodes. It is never an error.
using NodeTest = std::function<Expression(const Nodes&)>;

// Owns the variables and constants of a family of queries.
class Builder {
 public:
  Variable variable(const std::string& name, bool hidden = false);
  sparql::Constant constant(const Term& term);
  // Gives the variable that value throughout a query, subqueries included.
  void fix(Variable variable, const Term& term);

  Expression term(const Term& value) { return {constant(value)}; }
  Expression number(std::int64_t value) { return term(Term::literal(std::to_string(value), rdf::kXsdInteger)); }
  Expression truth(bool value) { return term(Term::literal(value ? "true" : "false", rdf::kXsdBoolean)); }
  // False where the condition is an error.
  Expression surely(Expression condition) { return call(Function::Coalesce, {std::move(condition), truth(false)}); }

  PatternPtr triple(sparql::Node subject, const Term& predicate, sparql::Node object);
  PatternPtr oneOf(Variable variable, const std::vector<Term>& terms);
  PatternPtr along(sparql::Node from, const Path& path, sparql::Node to);
  // Keeps the keys of the groups that have at least so many solutions.
  PatternPtr groupsOfAtLeast(std::int64_t count, PatternPtr input, const std::vector<Variable>& keys);

  // Without a path, the value of a focus node is the node itself.
  Nodes valuesOf(const Nodes& focus, const std::optional<Path>& path);
  // Whether so many values of the focus node pass the test, if there is one.
  Expression atLeast(std::int64_t count, const Nodes& focus, const std::optional<Path>& path,
                     const NodeTest& test = {});

  // It is valid until the next call.
  rewrite::Request request(PatternPtr pattern, std::vector<Variable> projection,
                           std::optional<std::int64_t> limit = {});

 private:
  Expression anyValue(const Nodes& focus, const Path& path, const NodeTest& test);

  sparql::Query query_;
  std::vector<rewrite::Parameter> fixed_;
};

// Each node once, however it is reached.
Nodes eachOnce(const Nodes& nodes);

}  // namespace coa::shacl
