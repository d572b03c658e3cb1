#include "relational/join_order.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "relational/traversal.h"

namespace coa::relational {
namespace {

struct JoinCondition {
  ExprPtr condition;
  std::set<std::size_t> waitingFor;  // Positions in Select::from.
};

}  // namespace

InnerJoins arrangeJoins(const Select& select) {
  InnerJoins result;
  std::vector<JoinCondition> pending;
  for (const ExprPtr& condition : select.where) {
    std::set<std::size_t> inputs;
    for (std::size_t i = 0; i < select.from.size() && select.from.size() > 1; ++i) {
      if (mentions(condition, *select.from[i])) {
        inputs.insert(i);
      }
    }
    if (inputs.size() > 1 && std::ranges::none_of(select.leftJoins, [&](const LeftJoin& join) {
          return mentions(condition, *join.input);
        })) {
      pending.push_back({condition, std::move(inputs)});
    } else {
      result.where.push_back(condition);
    }
  }

  std::set<std::size_t> remaining;
  for (std::size_t i = 0; i < select.from.size(); ++i) {
    remaining.insert(i);
  }
  while (!remaining.empty()) {
    base::checkpoint();
    const auto ready = std::ranges::find_if(pending, [](const JoinCondition& c) { return c.waitingFor.size() == 1; });
    const std::size_t next = ready != pending.end() ? *ready->waitingFor.begin() : *remaining.begin();
    remaining.erase(next);
    JoinStep& step = result.steps.emplace_back(JoinStep{select.from[next], {}});
    for (JoinCondition& candidate : pending) {
      if (candidate.waitingFor.erase(next) > 0 && candidate.waitingFor.empty()) {
        step.on.push_back(candidate.condition);
      }
    }
  }
  return result;
}

}  // namespace coa::relational
