#include "sparql/group_builder.h"

#include <iterator>

namespace coa::sparql {

void GroupBuilder::addTriple(const TriplePattern& triple) {
  constexpr std::size_t kUsualTriples = 8;
  closeBindings();
  triples_.reserve(kUsualTriples);
  triples_.push_back(triple);
}

void GroupBuilder::join(MeasuredPattern pattern) {
  closeBindings();
  operands_.push_back(std::move(pattern.tree));
  height_ = std::max(height_, pattern.height);
}

void GroupBuilder::join(GroupBuilder&& nested) {
  if (!nested.conditions_.empty() || !nested.bindings_.empty()) {
    join(nested.finish());
    return;
  }
  closeBindings();
  triples_.insert(triples_.end(), nested.triples_.begin(), nested.triples_.end());
  std::ranges::move(nested.operands_, std::back_inserter(operands_));
  height_ = std::max(height_, nested.height_);
}

// Only the optional group's own filters see the left side. One in a group nested in it is by now inside an operand.
void GroupBuilder::leftJoin(GroupBuilder&& optional) {
  MeasuredPattern left = takeUnfiltered();
  MeasuredPattern right = optional.takeUnfiltered();
  const int height = std::max({left.height, right.height, optional.conditionHeight_ + 1});
  join(makePattern(LeftJoin{std::move(left.tree), std::move(right.tree), optional.takeCondition()}, height));
}

void GroupBuilder::minus(MeasuredPattern right) {
  MeasuredPattern left = takeUnfiltered();
  join(makePattern(Minus{std::move(left.tree), std::move(right.tree)}, std::max(left.height, right.height)));
}

void GroupBuilder::extend(Variable variable, MeasuredExpression expression) {
  bindings_.push_back({variable, std::move(expression.tree)});
  height_ = std::max(height_, expression.height);
}

void GroupBuilder::filter(MeasuredExpression condition) {
  conditions_.push_back(std::move(condition.tree));
  conditionHeight_ = std::max(conditionHeight_, condition.height);
}

MeasuredPattern GroupBuilder::finish() {
  MeasuredPattern input = takeUnfiltered();
  const int height = std::max(input.height, conditionHeight_ + 1);
  if (std::optional<Expression> condition = takeCondition()) {
    return makePattern(Filter{std::move(input.tree), std::move(*condition)}, height);
  }
  return input;
}

MeasuredPattern GroupBuilder::takeJoin() {
  const int height = std::exchange(height_, 0);
  std::vector<PatternPtr> operands = std::exchange(operands_, {});
  if (operands.empty() || !triples_.empty()) {
    PatternPtr bgp = makePattern(Bgp{std::exchange(triples_, {})}, 0).tree;
    if (operands.empty()) {
      return {std::move(bgp), std::max(height, 1)};
    }
    operands.insert(operands.begin(), std::move(bgp));
  }
  return operands.size() == 1 ? MeasuredPattern{std::move(operands.front()), height}
                              : makePattern(Join{std::move(operands)}, height);
}

MeasuredPattern GroupBuilder::takeUnfiltered() {
  MeasuredPattern joined = takeJoin();
  if (bindings_.empty()) {
    return joined;
  }
  return makePattern(Extend{std::move(joined.tree), std::exchange(bindings_, {})}, joined.height);
}

std::optional<Expression> GroupBuilder::takeCondition() {
  std::vector<Expression> conditions = std::exchange(conditions_, {});
  conditionHeight_ = 0;
  if (conditions.empty()) {
    return std::nullopt;
  }
  return conditions.size() == 1 ? std::move(conditions.front())
                                : Expression{Call{Function::And, std::move(conditions)}};
}

void GroupBuilder::closeBindings() {
  if (!bindings_.empty()) {
    MeasuredPattern extended = takeUnfiltered();
    operands_.push_back(std::move(extended.tree));
    height_ = extended.height;
  }
}

}  // namespace coa::sparql
