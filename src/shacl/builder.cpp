#include "shacl/builder.h"

#include "base/cancellation.h"

namespace coa::shacl {
namespace {

void addOperand(const PatternPtr& operand, sparql::Bgp& triples, std::vector<PatternPtr>& others) {
  if (const auto* bgp = std::get_if<sparql::Bgp>(&operand->node)) {
    triples.triples.insert(triples.triples.end(), bgp->triples.begin(), bgp->triples.end());
  } else if (const auto* join = std::get_if<sparql::Join>(&operand->node)) {
    for (const PatternPtr& inner : join->operands) {
      addOperand(inner, triples, others);
    }
  } else {
    others.push_back(operand);
  }
}

std::vector<Variable> viaAndNode(const Nodes& nodes) {
  std::vector<Variable> variables = nodes.via;
  variables.push_back(nodes.node);
  return variables;
}

}  // namespace

PatternPtr joined(const PatternPtr& left, const PatternPtr& right) {
  if (!left || !right) {
    return left ? left : right;
  }
  sparql::Bgp triples;
  std::vector<PatternPtr> operands;
  addOperand(left, triples, operands);
  addOperand(right, triples, operands);
  if (!triples.triples.empty() || operands.empty()) {
    operands.insert(operands.begin(), patternOf(std::move(triples)));
  }
  return operands.size() == 1 ? operands[0] : patternOf(sparql::Join{std::move(operands)});
}

PatternPtr filtered(PatternPtr input, Expression condition) {
  return patternOf(sparql::Filter{std::move(input), std::move(condition)});
}

PatternPtr selected(PatternPtr input, std::vector<Variable> projection, bool distinct) {
  return patternOf(
      sparql::Select{.input = std::move(input), .projection = std::move(projection), .distinct = distinct});
}

Nodes eachOnce(const Nodes& nodes) {
  return nodes.via.empty() ? nodes : Nodes{nodes.node, selected(nodes.pattern, {nodes.node}, true), {}};
}

Variable Builder::variable(const std::string& name, bool hidden) {
  query_.variables.push_back({name, hidden});
  return {static_cast<int>(query_.variables.size()) - 1};
}

sparql::Constant Builder::constant(const Term& term) {
  query_.constants.push_back(term);
  return {static_cast<int>(query_.constants.size()) - 1};
}

void Builder::fix(Variable variable, const Term& term) { fixed_.push_back({variable.id, constant(term).slot}); }

PatternPtr Builder::triple(sparql::Node subject, const Term& predicate, sparql::Node object) {
  return patternOf(sparql::Bgp{{{subject, constant(predicate), object}}});
}

PatternPtr Builder::oneOf(Variable variable, const std::vector<Term>& terms) {
  sparql::Values values{{variable}, {}};
  for (const Term& each : terms) {
    values.rows.push_back({constant(each)});
  }
  return patternOf(std::move(values));
}

// As triples where it can be, which lets the compiler tell from the subject which table is meant.
PatternPtr Builder::along(sparql::Node from, const Path& path, sparql::Node to) {
  base::checkpoint();
  if (path.kind == Path::Kind::Link) {
    return triple(from, Term::iri(path.iri), to);
  }
  if (path.kind == Path::Kind::Inverse) {
    return along(to, path.steps[0], from);
  }
  if (path.kind != Path::Kind::Sequence) {
    return patternOf(sparql::PathPattern{from, path, to});
  }
  PatternPtr pattern;
  for (const Path& step : path.steps) {
    const sparql::Node next = &step == &path.steps.back() ? to : sparql::Node(variable("step", true));
    pattern = joined(pattern, along(from, step, next));
    from = next;
  }
  return pattern;
}

PatternPtr Builder::groupsOfAtLeast(std::int64_t count, PatternPtr input, const std::vector<Variable>& keys) {
  const Variable size = variable("count", true);
  PatternPtr groups = patternOf(sparql::Group{std::move(input), keys, {{.result = size}}});
  return selected(filtered(std::move(groups), call(Function::GreaterOrEqual, {valueOf(size), number(count)})), keys,
                  false);
}

Nodes Builder::valuesOf(const Nodes& focus, const std::optional<Path>& path) {
  if (!path) {
    return focus;
  }
  Nodes values{variable("value"), nullptr, viaAndNode(focus)};
  values.pattern = joined(focus.pattern, along(focus.node, moving(*path), values.node));
  if (!isOneStep(*path)) {
    values.pattern = selected(values.pattern, viaAndNode(values), true);
  }
  if (mayStay(*path)) {
    values.pattern =
        patternOf(sparql::Union{{patternOf(sparql::Extend{focus.pattern, {{values.node, valueOf(focus.node)}}}),
                                 filtered(values.pattern, negated(sameTerm(values.node, valueOf(focus.node))))}});
  }
  return values;
}

Expression Builder::anyValue(const Nodes& focus, const Path& path, const NodeTest& test) {
  const Nodes values = valuesOf(focus, path);
  const PatternPtr reached = along(focus.node, moving(path), values.node);
  Expression elsewhere = exists(test ? filtered(reached, test(values)) : reached);
  return mayStay(path) ? anyOf({test ? test(focus) : truth(true), std::move(elsewhere)}) : elsewhere;
}

Expression Builder::atLeast(std::int64_t count, const Nodes& focus, const std::optional<Path>& path,
                            const NodeTest& test) {
  if (count <= 0 || !path) {
    return count == 1 && test ? test(focus) : truth(count <= 1);
  }
  if (count == 1) {
    return anyValue(focus, *path, test);
  }
  // Without counting, so that nothing is left of sh:maxCount 1 where a key proves it.
  if (count == 2 && !test && isOneStep(*path)) {
    return anyValue(focus, *path, [&](const Nodes& first) {
      return anyValue(focus, *path,
                      [&](const Nodes& second) { return negated(sameTerm(second.node, valueOf(first.node))); });
    });
  }
  const Nodes values = valuesOf(eachOnce(focus), path);
  return exists(groupsOfAtLeast(count, test ? filtered(values.pattern, test(values)) : values.pattern, {focus.node}));
}

rewrite::Request Builder::request(PatternPtr pattern, std::vector<Variable> projection,
                                  std::optional<std::int64_t> limit) {
  query_.body = {.input = std::move(pattern), .projection = std::move(projection), .limit = limit};
  return {.query = query_, .parameters = fixed_, .form = rewrite::ResultForm::Terms};
}

}  // namespace coa::shacl
