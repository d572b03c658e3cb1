#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "base/cancellation.h"
#include "sparql/algebra.h"

namespace coa::sparql {

// The base of a visitor of the algebra, which gives an operator() for each kind of node. It has no default for a node,
// so that a new kind does not compile until each visitor has considered it.
template <class Visitor>
class Walker {
 public:
  void operator()(const Expression& expression) {
    base::checkpoint();
    std::visit(visitor(), expression.node);
  }
  void operator()(const PatternPtr& pattern) {
    base::checkpoint();
    std::visit(visitor(), pattern->node);
  }

  template <class Part>
  void operator()(const std::optional<Part>& part) {
    if (part) {
      visitor()(*part);
    }
  }
  template <class Part>
  void operator()(const std::vector<Part>& parts) {
    for (const Part& part : parts) {
      visitor()(part);
    }
  }

 protected:
  template <class... Parts>
  void each(const Parts&... parts) {
    (visitor()(parts), ...);
  }

 private:
  friend Visitor;
  Walker() = default;

  Visitor& visitor() { return static_cast<Visitor&>(*this); }
};

}  // namespace coa::sparql
