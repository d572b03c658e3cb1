#include "rewrite/alternatives.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/limits.h"
#include "relational/traversal.h"
#include "rewrite/solutions.h"

namespace coa::rewrite {
namespace {

bool isRefused(const RuleInstance& instance) {
  return std::ranges::any_of(instance.block.from,
                             [](const sql::RelationPtr& input) { return input->as<sql::Scan>()->refusal != nullptr; });
}

// The conditions of one block, over the scans of another with the same tables.
Exprs conditionsOver(sql::Select block, const sql::Select& other) {
  sql::Substitution substitution;
  for (std::size_t i = 0; i < block.from.size(); ++i) {
    const sql::Scan& from = *block.from[i]->as<sql::Scan>();
    for (int column = 0; column < static_cast<int>(from.table->columns.size()); ++column) {
      substitution[from.firstColumn + column] = other.from[i]->as<sql::Scan>()->columnAt(column);
    }
  }
  sql::substitute(block, substitution);
  return std::move(block.where);
}

// What they all ask for stays outside the OR, where it can join tables and prove keys.
Exprs anyOfConjunctions(std::vector<Exprs> alternatives) {
  const auto isAmong = [](const ExprPtr& condition, const Exprs& conditions) {
    return std::ranges::any_of(conditions, [&](const ExprPtr& other) { return sql::same(condition, other); });
  };
  Exprs common = alternatives[0];
  for (const Exprs& conditions : alternatives) {
    std::erase_if(common, [&](const ExprPtr& condition) { return !isAmong(condition, conditions); });
  }
  Exprs choices;
  for (Exprs& conditions : alternatives) {
    std::erase_if(conditions, [&](const ExprPtr& condition) { return isAmong(condition, common); });
    choices.push_back(sql::allOf(conditions));
  }
  sql::addCondition(common, sql::anyOf(choices));
  return common;
}

}  // namespace

void checkScanCount(const mapping::Rules& rules, Context& context) {
  std::set<std::string_view> frames;
  for (std::size_t i = 0; rules.size() > limits::kUnionBranches && i < rules.size(); ++i) {
    base::checkpoint();
    frames.insert(context.rules.shapes().of(*rules[i]).frame);
    checkBranchCount(frames.size() > limits::kUnionBranches ? rules.size() : frames.size());
  }
}

std::vector<std::pair<const mapping::Rule*, RuleInstance>> instantiateAll(const mapping::Rules& rules,
                                                                          Context& context) {
  std::vector<std::pair<const mapping::Rule*, RuleInstance>> instances;
  std::map<std::string_view, std::size_t> byFrame;
  std::map<std::size_t, std::vector<Exprs>> alternatives;
  for (const mapping::Rule* rule : rules) {
    base::checkpoint();
    RuleInstance instance = instantiate(*rule, context);
    const bool mayMerge = rules.size() > 1 && !isRefused(instance);
    const std::size_t first =
        mayMerge ? byFrame.emplace(context.rules.shapes().of(*rule).frame, instances.size()).first->second
                 : instances.size();
    if (first < instances.size()) {
      alternatives[first].push_back(conditionsOver(std::move(instance.block), instances[first].second.block));
    } else {
      instances.emplace_back(rule, std::move(instance));
    }
  }
  for (auto& [first, conditions] : alternatives) {
    Exprs& where = instances[first].second.block.where;
    conditions.insert(conditions.begin(), std::move(where));
    where = anyOfConjunctions(std::move(conditions));
  }
  return instances;
}

}  // namespace coa::rewrite
