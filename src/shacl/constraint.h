#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shacl/builder.h"

namespace coa::shacl {

struct Shape {
  Term node;
  std::optional<Path> path;  // None for a node shape.
};

// Where a constraint is broken, for a focus node or one of its values.
struct Breach {
  PatternPtr match;                       // If any: there is a result for each of its solutions.
  std::optional<Expression> condition;    // Never an error.
  std::map<std::string, Variable> shown;  // What a result reads by name: "value", "path", and more for its message.
};

// One way to break one constraint of a shape. A constraint is defined once, and serves both to list its results and
// to test whether a node conforms to a shape that another refers to.
struct Constraint {
  Term component;
  bool perValue = true;
  // Is given the focus nodes, and then the values or, unless perValue, the focus nodes again.
  std::function<Breach(const Nodes& focus, const Nodes& tested)> breach;
  std::string explanation;     // For a shape with no message.
  std::optional<Term> source;  // The value of sh:sparql.
  std::vector<Term> messages;  // Templates.
};

using Constraints = std::vector<Constraint>;

// What constraints need from the compilation that they are part of.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  virtual const ShapesGraph& graph() const = 0;
  virtual Builder& builder() = 0;
  // Binds the node to each instance of the class, perhaps more than once.
  virtual PatternPtr instances(Variable node, const Term& type) = 0;
  virtual Expression conforms(const Nodes& nodes, const Term& shape) = 0;
};

// Those of SHACL Core, less sh:property: on each value by itself, and on the values together or their neighbours.
void addValueConstraints(const Shape& shape, Surroundings& around, Constraints& constraints);
void addStructureConstraints(const Shape& shape, Surroundings& around, Constraints& constraints);

// A constraint that each value must pass.
inline Constraint valueConstraint(std::string_view name, std::string explanation, NodeTest passes) {
  return {.component = sh(std::string(name) + "ConstraintComponent"),
          .breach =
              [passes = std::move(passes)](const Nodes& /*focus*/, const Nodes& values) {
                return Breach{nullptr, negated(passes(values)), {{"value", values.node}}};
              },
          .explanation = std::move(explanation)};
}

}  // namespace coa::shacl
