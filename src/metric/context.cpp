#include "metric/context.h"

#include <algorithm>

#include "base/limits.h"
#include "text/names.h"

namespace coa::metric {

Context::Expansion::Expansion(Context& context, const Metric& metric) : context_(context) {
  const Definition& definition = metric.definition;
  const auto isMember = [&](const std::string& role) { return context.catalog.hasRole(role); };
  if (!context.isCheck && !definition.roles.empty() && std::ranges::none_of(definition.roles, isMember)) {
    throw base::Error(sqlstate::kInsufficientPrivilege, "permission denied for metric \"" + definition.name + "\"")
        .withDetail("It is restricted to members of " + text::joinWords(definition.roles, " or ") + ".");
  }
  if (context.trail_.size() == 1) {
    context.named.metrics.insert(definition.name);
  }
  enter(&metric, "metric", definition.name);
}

Context::Expansion::Expansion(Context& context, const ComputedDimension& dimension) : context_(context) {
  if (context.trail_.size() == 1) {
    context.named.dimensions.insert(dimensionItemName(dimension.table, dimension.name));
  }
  enter(&dimension, "dimension", dimension.table.name + "." + dimension.name);
}

void Context::Expansion::enter(const void* definition, const std::string& what, const std::string& name) {
  auto& trail = context_.trail_;
  if (const auto first = std::ranges::find_if(trail, [&](const auto& entry) { return entry.first == definition; });
      first != trail.end()) {
    std::string cycle;
    std::for_each(first, trail.end(), [&](const auto& entry) { cycle += entry.second + " -> "; });
    throw base::Error(sqlstate::kInvalidObjectDefinition, what + " \"" + name + "\" depends on itself")
        .withDetail("The cycle is " + cycle + name + ".");
  }
  if (std::ssize(trail) >= limits::kMetricNesting || ++context_.uses_ > limits::kMetricUses) {
    throw base::Error(sqlstate::kStatementTooComplex, "formulas over metrics are too complex")
        .withDetail("They may be nested " + std::to_string(limits::kMetricNesting) + " deep, and use metrics " +
                    std::to_string(limits::kMetricUses) + " times once written out.");
  }
  trail.emplace_back(definition, name);
}

Context::Rewind::Rewind(Context& context, const Term& term) : context_(context), trail_(context.trail_) {
  context.trail_.resize(std::min(term.depth, trail_.size()));
}

const Scope& Context::scope(const std::vector<schema::TableName>& pinned) {
  return scopes_.try_emplace(pinned, library.model(), pinned).first->second;
}

void Context::noteTable(const schema::TableName& table) {
  if (trail_.size() == 1) {
    named.tables.insert(table);
  }
}

}  // namespace coa::metric
