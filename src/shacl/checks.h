#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "shacl/constraint.h"
#include "shacl/sparql_constraints.h"

namespace coa::shacl {

// A query whose solutions are the results of one constraint.
struct Check {
  const Shape& shape;
  const Constraint& constraint;
  PatternPtr pattern;
  Variable focus;
  std::map<std::string, Variable> shown;
};

// A class and all those below it.
using Subclasses = std::function<const std::vector<Term>&(const Term&)>;

// The shapes that have targets, in the order of the document, each with the classes that it targets.
std::vector<std::pair<Term, std::vector<Term>>> targetedShapes(const ShapesGraph& graph);

// Turns one shape with targets, and all that it refers to, into checks.
class CheckWriter final : public Surroundings {
 public:
  CheckWriter(const ShapesGraph& graph, SparqlConstraints& sparql, Subclasses subclasses)
      : graph_(graph), sparql_(sparql), subclasses_(std::move(subclasses)) {}

  void forEachCheck(const Term& shape, const std::vector<Term>& classes, const std::function<void(const Check&)>& use);

  const ShapesGraph& graph() const override { return graph_; }
  Builder& builder() override { return build_; }
  PatternPtr instances(Variable node, const Term& type) override;
  Expression conforms(const Nodes& nodes, const Term& shape) override;

 private:
  struct ReadShape {
    Shape shape;
    Constraints constraints;
    std::vector<Term> properties;
  };

  Nodes targetsOf(const Term& shape, const std::vector<Term>& classes);
  void writeChecks(const Nodes& focus, const Term& shape, const std::function<void(const Check&)>& use);
  // The caller pops open_ when it is done with the shape.
  const ReadShape& enter(const Term& shape);
  ReadShape read(const Term& node);

  const ShapesGraph& graph_;
  SparqlConstraints& sparql_;
  Subclasses subclasses_;
  Builder build_;
  std::map<Term, ReadShape> shapes_;
  std::vector<Term> open_;
  std::size_t uses_ = 0;
};

}  // namespace coa::shacl
