#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "sparql/algebra.h"

namespace coa::sparql {

// A tree and its height, which the parser bounds because whatever reads or frees the tree recurses.
template <class Tree>
struct Measured {
  Tree tree;
  int height = 1;
  int links = 0;  // Of an expression: its longest run of operators that build on each other.
};

using MeasuredPattern = Measured<PatternPtr>;
using MeasuredExpression = Measured<Expression>;

template <class Operator>
MeasuredPattern makePattern(Operator node, int operandHeight) {
  return {std::make_shared<const Pattern>(Pattern{std::move(node)}), operandHeight + 1};
}

// Translates the elements of a group, in order: https://www.w3.org/TR/sparql11-query/#sparqlTranslateGraphPatterns.
class GroupBuilder {
 public:
  void addTriple(const TriplePattern& triple);
  void join(MeasuredPattern pattern);
  void join(GroupBuilder&& nested);
  void leftJoin(GroupBuilder&& optional);
  void minus(MeasuredPattern right);
  void extend(Variable variable, MeasuredExpression expression);
  // Applies to the whole group, wherever it stands.
  void filter(MeasuredExpression condition);

  // The height so far, less the few levels that finish() adds.
  int height() const { return height_; }
  const std::vector<TriplePattern>& triples() const { return triples_; }

  // Leaves the builder empty.
  MeasuredPattern finish();

 private:
  MeasuredPattern takeJoin();
  MeasuredPattern takeUnfiltered();
  std::optional<Expression> takeCondition();
  void closeBindings();

  // The group so far is Filter(Extend(Join(Bgp(triples), operands...), bindings), conditions).
  std::vector<TriplePattern> triples_;
  std::vector<PatternPtr> operands_;
  std::vector<Binding> bindings_;
  std::vector<Expression> conditions_;
  int height_ = 0;  // Of the operands and bindings.
  int conditionHeight_ = 0;
};

}  // namespace coa::sparql
