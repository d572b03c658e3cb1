#include "metric/rollup/shape.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "metric/allowlist.h"

namespace coa::metric::rollup {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Key, value, grain)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape::Total, call, conditions)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shape, inputs, joins, repeatingJoins, conditions, keys, totals)

std::string toJson(const Shape& shape) { return nlohmann::json(shape).dump(); }

Shape shapeFrom(const std::string& json) { return nlohmann::json::parse(json); }

bool isReadOfTable(const relational::Select& block) {
  const relational::Select* level = &block;
  while (block.groupBy && level->from.size() == 1) {
    const auto* inner = level->from[0]->as<relational::Select>();
    if (inner == nullptr || inner->groupBy || !inner->sharedAs.empty()) {
      return level->from[0]->as<relational::Scan>() != nullptr;
    }
    level = inner;
  }
  return false;
}

FilteredCall splitFilter(const relational::ExprPtr& aggregation) {
  if (aggregation->kind != relational::ExprKind::Filtered) {
    return {aggregation};
  }
  FilteredCall split{aggregation->arguments[0]};
  relational::addCondition(split.conditions, aggregation->arguments[1]);
  return split;
}

bool isImpliedChoice(const relational::ExprPtr& condition, const Spellings& conditions, const Speller& speller) {
  const auto holds = [&](const relational::ExprPtr& alternative) {
    relational::Exprs parts;
    relational::addCondition(parts, alternative);
    return std::ranges::includes(conditions, speller.spellAll(parts));
  };
  return condition->kind == relational::ExprKind::Or && std::ranges::any_of(condition->arguments, holds);
}

relational::ExprPtr rowCount() { return callAggregate("count", {}, false); }

}  // namespace coa::metric::rollup
