#include "shacl/checks.h"

#include <algorithm>

#include "base/cancellation.h"
#include "shacl/limits.h"

namespace coa::shacl {
namespace {

PatternPtr unionOf(std::vector<PatternPtr> operands) {
  return operands.size() == 1 ? operands[0] : patternOf(sparql::Union{std::move(operands)});
}

PatternPtr solutionsOf(const PatternPtr& nodes, const Breach& breach) {
  const PatternPtr pattern = joined(nodes, breach.match);
  return breach.condition ? filtered(pattern, *breach.condition) : pattern;
}

Expression isBroken(const Breach& breach) {
  return breach.match ? exists(solutionsOf(nullptr, breach)) : breach.condition.value();
}

}  // namespace

std::vector<std::pair<Term, std::vector<Term>>> targetedShapes(const ShapesGraph& graph) {
  std::set<Term> declared = graph.instancesOf(sh("NodeShape"));
  declared.merge(graph.instancesOf(sh("PropertyShape")));
  std::set<Term> classes = graph.instancesOf(rdfs("Class"));
  classes.merge(graph.instancesOf(Term::iri(std::string(rdf::kOwl) + "Class")));
  const std::string anyTarget = sh("target").text;
  const Term entailment = sh("entailment");

  std::vector<std::pair<Term, std::vector<Term>>> shapes;
  std::set<Term> seen;
  for (const Quad& triple : graph.triples()) {
    base::checkpoint();
    if (triple.predicate == entailment) {
      throw base::notSupported(graph.placeOf(triple)).withHint("The option \"reasoning\" applies imported ontologies.");
    }
    const bool isOwnTarget = declared.contains(triple.subject) && classes.contains(triple.subject);
    if ((triple.predicate.text.starts_with(anyTarget) || isOwnTarget) && seen.insert(triple.subject).second) {
      std::vector<Term>& targets = shapes.emplace_back(triple.subject, std::vector<Term>()).second;
      std::ranges::transform(graph.all(triple.subject, sh("targetClass")), std::back_inserter(targets),
                             [&](const Quad* target) { return graph.iri(*target); });
      if (isOwnTarget) {
        targets.push_back(triple.subject);
      }
    }
  }
  for (const std::set<Term>* some : {&declared, &seen}) {
    std::ranges::for_each(*some, [&](const Term& shape) { graph.checkProperties(shape); });
  }
  return shapes;
}

void CheckWriter::forEachCheck(const Term& shape, const std::vector<Term>& classes,
                               const std::function<void(const Check&)>& use) {
  writeChecks(targetsOf(shape, classes), shape, use);
}

Nodes CheckWriter::targetsOf(const Term& shape, const std::vector<Term>& classes) {
  const Variable node = build_.variable("this");
  std::vector<PatternPtr> targets;
  std::ranges::transform(classes, std::back_inserter(targets), [&](const Term& type) { return instances(node, type); });
  bool mayRepeat = classes.size() == 1 && subclasses_(classes[0]).size() > 1;
  if (const std::vector<Term> nodes = graph_.objects(shape, sh("targetNode")); !nodes.empty()) {
    targets.push_back(build_.oneOf(node, nodes));
  }
  const auto addRepeating = [&](std::string_view property, const auto& patternFor) {
    for (const Quad* triple : graph_.all(shape, sh(property))) {
      targets.push_back(patternFor(*triple));
      mayRepeat = true;
    }
  };
  addRepeating("targetSubjectsOf",
               [&](const Quad& triple) { return build_.triple(node, graph_.iri(triple), build_.variable("object")); });
  addRepeating("targetObjectsOf",
               [&](const Quad& triple) { return build_.triple(build_.variable("subject"), graph_.iri(triple), node); });
  addRepeating("target", [&](const Quad& triple) {
    return filtered(sparql_.target(triple, node, build_), call(Function::Bound, {valueOf(node)}));
  });
  const PatternPtr pattern = unionOf(targets);
  return {node, mayRepeat || targets.size() > 1 ? selected(pattern, {node}, true) : pattern, {}};
}

PatternPtr CheckWriter::instances(Variable node, const Term& type) {
  // Classes that are named one by one find their tables at once, and a long list of them is one scan.
  constexpr std::size_t kMostNamedClasses = 16;
  const std::vector<Term>& classes = subclasses_(type);
  if (classes.size() > kMostNamedClasses) {
    const Variable own = build_.variable("class");
    return joined(build_.triple(node, Term::iri(rdf::kType), own), build_.oneOf(own, classes));
  }
  std::vector<PatternPtr> patterns;
  std::ranges::transform(classes, std::back_inserter(patterns), [&](const Term& each) {
    return build_.triple(node, Term::iri(rdf::kType), build_.constant(each));
  });
  return unionOf(std::move(patterns));
}

void CheckWriter::writeChecks(const Nodes& focus, const Term& shape, const std::function<void(const Check&)>& use) {
  const ReadShape& own = enter(shape);
  const Nodes values = build_.valuesOf(focus, own.shape.path);
  for (const Constraint& constraint : own.constraints) {
    const Nodes& tested = constraint.perValue ? values : focus;
    Breach breach = constraint.breach(focus, tested);
    use({own.shape, constraint, solutionsOf(tested.pattern, breach), focus.node, std::move(breach.shown)});
  }
  for (const Term& property : own.properties) {
    writeChecks(values, property, use);
  }
  open_.pop_back();
}

Expression CheckWriter::conforms(const Nodes& nodes, const Term& shape) {
  const ReadShape& own = enter(shape);
  std::vector<Expression> tests;
  for (const Constraint& constraint : own.constraints) {
    if (!constraint.perValue) {
      tests.push_back(negated(isBroken(constraint.breach(nodes, nodes))));
    }
  }
  const auto breaksAny = [&](const Nodes& values) {
    std::vector<Expression> breaches;
    for (const Constraint& constraint : own.constraints) {
      if (constraint.perValue) {
        breaches.push_back(isBroken(constraint.breach(nodes, values)));
      }
    }
    for (const Term& property : own.properties) {
      breaches.push_back(negated(conforms(values, property)));
    }
    return anyOf(std::move(breaches));
  };
  if (!own.properties.empty() || std::ranges::any_of(own.constraints, &Constraint::perValue)) {
    tests.push_back(negated(build_.atLeast(1, nodes, own.shape.path, breaksAny)));
  }
  open_.pop_back();
  return allOf(std::move(tests));
}

const CheckWriter::ReadShape& CheckWriter::enter(const Term& shape) {
  base::checkpoint();
  if (std::ranges::find(open_, shape) != open_.end()) {
    throw base::Error(sqlstate::kFeatureNotSupported, "shape " + graph_.spell(shape) + " refers to itself")
        .withDetail("SHACL leaves the meaning of recursive shapes undefined.")
        .withHint("Use sh:class in place of sh:node, or a path such as [ sh:zeroOrMorePath :parent ].");
  }
  open_.push_back(shape);
  if (open_.size() > limits::kShapeNesting || ++uses_ > limits::kShapeUses) {
    throw base::Error(sqlstate::kStatementTooComplex, "shape " + graph_.spell(open_[0]) + " refers to too many shapes")
        .withDetail("The limits are " + std::to_string(limits::kShapeNesting) + " levels, and " +
                    std::to_string(limits::kShapeUses) + " shapes with the shared ones written out.");
  }
  const auto found = shapes_.find(shape);
  return found != shapes_.end() ? found->second : shapes_.emplace(shape, read(shape)).first->second;
}

CheckWriter::ReadShape CheckWriter::read(const Term& node) {
  graph_.checkProperties(node);
  ReadShape own{{node, std::nullopt}, {}, {}};
  if (graph_.isTrue(node, sh("deactivated"))) {
    return own;
  }
  if (const Quad* path = graph_.only(node, sh("path"))) {
    own.shape.path = readPath(*path, graph_);
  }
  addValueConstraints(own.shape, *this, own.constraints);
  addStructureConstraints(own.shape, *this, own.constraints);
  sparql_.add(own.shape, build_, own.constraints);
  for (const Quad* property : graph_.all(node, sh("property"))) {
    const Term& shape = graph_.shape(*property);
    if (graph_.only(shape, sh("path")) == nullptr && !graph_.isTrue(shape, sh("deactivated"))) {
      throw graph_.illFormed(*property, "needs a shape with sh:path");
    }
    own.properties.push_back(shape);
  }
  return own;
}

}  // namespace coa::shacl
