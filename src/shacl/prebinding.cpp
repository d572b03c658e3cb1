#include "shacl/prebinding.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "base/overloaded.h"

namespace coa::shacl {
namespace {

base::Error notPrebindable(const std::string& problem) { return {sqlstate::kInvalidObjectDefinition, problem}; }

// Copies a query's algebra with the builder's variables and constants. Wherever a part computes with a given variable
// that its own patterns need not bind, the domain is joined in below.
class Embedder {
 public:
  Embedder(const sparql::Query& query, const Prebinding& given, Builder& build)
      : query_(query), given_(given), build_(build) {
    for (const sparql::VariableInfo& info : query.variables) {
      const auto known = given.variables.find(info.name);
      variables_.push_back(known != given.variables.end() ? known->second : build.variable(info.name, info.hidden));
      if (given.constants.contains(info.name)) {
        build.fix(variables_.back(), given.constants.at(info.name));
      }
    }
  }

  Embedded select() {
    checkReturnsGiven(query_.body, "the query");
    Embedded embedded{copy(query_.body).pattern, {}};
    for (const Variable variable : query_.body.projection) {
      embedded.results[nameOf(variable)] = variables_[variable.id];
    }
    return embedded;
  }

  Embedded ask() {
    correlated_ = true;
    return {copy(query_.body.input).pattern, {}};
  }

 private:
  struct Part {
    PatternPtr pattern;
    bool hasDomain = false;
  };

  const std::string& nameOf(Variable variable) const { return query_.variables[variable.id].name; }

  Variable copy(Variable variable) {
    uses_ += given_.variables.contains(nameOf(variable)) ? 1 : 0;
    return variables_[variable.id];
  }
  sparql::Constant copy(sparql::Constant constant) { return build_.constant(query_.constants[constant.slot]); }
  sparql::Node copy(const sparql::Node& node) {
    return std::visit([this](auto each) { return sparql::Node(this->copy(each)); }, node);
  }
  std::vector<Variable> copy(std::vector<Variable> variables) {
    std::ranges::for_each(variables, [this](Variable& variable) { variable = copy(variable); });
    return variables;
  }

  Expression copy(const Expression& expression) {
    base::checkpoint();
    return std::visit(base::Overloaded{[this](Variable variable) { return Expression{copy(variable)}; },
                                       [this](sparql::Constant constant) { return Expression{copy(constant)}; },
                                       [this](const sparql::Call& own) { return copy(own); },
                                       [this](const sparql::Exists& own) { return copy(own); }},
                      expression.node);
  }
  Expression copy(const sparql::Call& own) {
    sparql::Call result{own.function, {}, own.iri};
    std::ranges::transform(own.arguments, std::back_inserter(result.arguments),
                           [this](const Expression& argument) { return copy(argument); });
    return {std::move(result)};
  }
  Expression copy(const sparql::Exists& own) {
    const bool outer = std::exchange(correlated_, true);
    Expression result = exists(copy(own.pattern).pattern);
    correlated_ = outer;
    return result;
  }
  std::optional<Expression> copy(const std::optional<Expression>& expression) {
    return expression ? std::optional(copy(*expression)) : std::nullopt;
  }

  Part copy(const PatternPtr& pattern) {
    base::checkpoint();
    return std::visit([this](const auto& node) { return this->copy(node); }, pattern->node);
  }

  // With the domain, if anything copied since the mark has used a given variable.
  Part withDomain(Part part, std::size_t mark) const {
    if (part.hasDomain || correlated_ || uses_ == mark) {
      return part;
    }
    if (inGraph_) {
      throw base::notSupported("inside GRAPH, computing with $this or $value where no triple pattern binds it");
    }
    return {joined(given_.domain, part.pattern), true};
  }

  Part copy(const sparql::Bgp& bgp) {
    const std::size_t mark = uses_;
    sparql::Bgp triples;
    PatternPtr paths;
    for (const sparql::TriplePattern& triple : bgp.triples) {
      const auto* predicate = std::get_if<Variable>(&triple.predicate);
      if (predicate != nullptr && nameOf(*predicate) == "PATH" && given_.path) {
        paths = joined(paths, build_.along(copy(triple.subject), *given_.path, copy(triple.object)));
      } else {
        triples.triples.push_back({copy(triple.subject), copy(triple.predicate), copy(triple.object)});
      }
    }
    // The domain is in the default graph, so inside GRAPH the triples have to stand for it.
    return {joined(patternOf(std::move(triples)), paths), inGraph_ && uses_ > mark};
  }

  Part copy(const sparql::PathPattern& path) {
    return {patternOf(sparql::PathPattern{copy(path.subject), path.path, copy(path.object)})};
  }

  Part copy(const sparql::Join& join) {
    Part result;
    for (const PatternPtr& operand : join.operands) {
      const Part part = copy(operand);
      result = {joined(result.pattern, part.pattern), result.hasDomain || part.hasDomain};
    }
    return result;
  }

  Part copy(const sparql::LeftJoin& join) {
    const std::size_t mark = uses_;
    Part left = copy(join.left);
    sparql::LeftJoin result{nullptr, copy(join.right).pattern, copy(join.condition)};
    left = withDomain(std::move(left), mark);
    result.left = left.pattern;
    return {patternOf(std::move(result)), left.hasDomain};
  }

  Part copy(const sparql::Filter& filter) {
    const std::size_t mark = uses_;
    Part input = copy(filter.input);
    Expression condition = copy(filter.condition);
    input = withDomain(std::move(input), mark);
    return {filtered(input.pattern, std::move(condition)), input.hasDomain};
  }

  Part copy(const sparql::Union& alternatives) {
    sparql::Union result;
    bool hasDomain = true;
    for (const PatternPtr& operand : alternatives.operands) {
      const Part part = copy(operand);
      result.operands.push_back(part.pattern);
      hasDomain = hasDomain && part.hasDomain;
    }
    return {patternOf(std::move(result)), hasDomain};
  }

  Part copy(const sparql::Graph& graph) {
    const bool outer = std::exchange(inGraph_, true);
    PatternPtr result = patternOf(sparql::Graph{copy(graph.name), copy(graph.input).pattern});
    inGraph_ = outer;
    return {std::move(result)};
  }

  Part copy(const sparql::Extend& extend) {
    const std::size_t mark = uses_;
    Part input = copy(extend.input);
    std::vector<sparql::Binding> bindings;
    for (const sparql::Binding& binding : extend.bindings) {
      const std::string& name = nameOf(binding.variable);
      if (given_.variables.contains(name) || given_.constants.contains(name)) {
        throw notPrebindable("$" + name + " is given, and cannot stand after AS");
      }
      bindings.push_back({copy(binding.variable), copy(binding.expression)});
    }
    input = withDomain(std::move(input), mark);
    return {patternOf(sparql::Extend{input.pattern, std::move(bindings)}), input.hasDomain};
  }

  Part copy(sparql::Group group) {
    const std::size_t mark = uses_;
    const bool outer = std::exchange(correlated_, false);
    Part input = copy(group.input);
    group.keys = copy(group.keys);
    for (sparql::Aggregate& aggregate : group.aggregates) {
      aggregate.result = copy(aggregate.result);
      aggregate.argument = copy(aggregate.argument);
    }
    input = withDomain(std::move(input), mark);
    correlated_ = outer;
    group.input = input.pattern;
    return {patternOf(std::move(group)), input.hasDomain};
  }

  Part copy(const sparql::Select& select) {
    checkReturnsGiven(select, "a subquery");
    if ((select.limit || select.offset > 0) && given_.domain) {
      throw base::notSupported("LIMIT or OFFSET").withHint("Use FILTER EXISTS, or an aggregate such as MIN.");
    }
    const std::size_t mark = uses_;
    const bool outer = std::exchange(correlated_, false);
    sparql::Select result = select;
    result.projection = copy(select.projection);
    for (sparql::OrderKey& key : result.order) {
      key.expression = copy(key.expression);
    }
    const Part input = withDomain(copy(select.input), mark);
    correlated_ = outer;
    result.input = input.pattern;
    return {patternOf(std::move(result)), input.hasDomain};
  }

  static Part copy(const sparql::Minus& /*minus*/) {
    throw notPrebindable("SHACL does not allow MINUS").withHint("Use FILTER NOT EXISTS.");
  }
  static Part copy(const sparql::Values& /*values*/) {
    throw notPrebindable("SHACL does not allow VALUES").withHint("Use FILTER (?x IN (...)).");
  }
  static Part copy(const sparql::Service& /*service*/) { throw notPrebindable("SHACL does not allow SERVICE"); }

  void checkReturnsGiven(const sparql::Select& select, const std::string& which) const {
    for (const auto& given : given_.variables) {
      if (std::ranges::none_of(select.projection, [&](Variable each) { return nameOf(each) == given.first; })) {
        throw notPrebindable(which + " must select $" + given.first);
      }
    }
  }

  const sparql::Query& query_;
  const Prebinding& given_;
  Builder& build_;
  std::vector<Variable> variables_;
  std::size_t uses_ = 0;     // Of the given variables, so far.
  bool correlated_ = false;  // Inside EXISTS, which sees the given variables as they are.
  bool inGraph_ = false;
};

}  // namespace

Embedded embed(const sparql::Query& query, const Prebinding& given, Builder& build) {
  if (query.dataset) {
    throw base::notSupported("FROM").withHint("Use GRAPH.");
  }
  Embedder embedder(query, given, build);
  Embedded embedded = query.form == sparql::Query::Form::Ask ? embedder.ask() : embedder.select();
  for (const auto& [name, term] : given.constants) {
    build.fix(embedded.results[name] = build.variable(name), term);
  }
  return embedded;
}

}  // namespace coa::shacl
