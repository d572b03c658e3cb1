#include "metric/compiler.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "relational/traversal.h"

namespace coa::metric {
namespace {

namespace rel = relational;

bool isAmong(const rel::ExprPtr& condition, const rel::Exprs& conditions) {
  base::checkpoint();
  return std::ranges::any_of(conditions, [&](const rel::ExprPtr& other) { return rel::same(condition, other); });
}

// A condition that all the measures share goes to WHERE, where an index can serve it. The rest go to FILTER.
rel::Select aggregateFact(const Fact& fact) {
  rel::Select select{
      .from = {rel::makeRelation(fact.scan)}, .where = fact.measures[0].conditions, .groupBy = rel::Exprs()};
  for (const Measure& measure : fact.measures) {
    std::erase_if(select.where, [&](const rel::ExprPtr& shared) { return !isAmong(shared, measure.conditions); });
  }
  for (const Measure& measure : fact.measures) {
    rel::Exprs own = measure.conditions;
    std::erase_if(own, [&](const rel::ExprPtr& condition) { return isAmong(condition, select.where); });
    select.outputs.push_back({measure.id, measure.name, rel::filtered(measure.aggregate, rel::allOf(own))});
  }
  return select;
}

}  // namespace

rel::RelationPtr plan(Binder& binder, const std::vector<BoundMetric>& metrics) {
  rel::Select select;
  rel::Substitution aggregates;
  if (binder.facts().size() == 1) {
    select = aggregateFact(binder.facts()[0]);
    for (const rel::Output& output : std::exchange(select.outputs, {})) {
      aggregates[output.id] = output.value;
    }
  } else {
    for (const Fact& fact : binder.facts()) {
      select.from.push_back(rel::makeRelation(aggregateFact(fact)));
    }
  }
  for (const BoundMetric& metric : metrics) {
    binder.ids().expose(select, metric.name, rel::substitute(metric.formula, aggregates));
  }
  return rel::makeRelation(std::move(select));
}

Compiled compile(const Query& query, Library& library, schema::Catalog& catalog) {
  Binder binder(library, catalog, query.now);
  std::vector<BoundMetric> metrics;
  for (const std::string& name : query.metrics) {
    const std::string need = "Metric \"" + name + "\" needs it.";
    try {
      metrics.push_back(binder.bind(name));
    } catch (base::Error& error) {
      if (!error.detail().empty()) {
        throw;
      }
      throw std::move(error).withDetail(need).withHint("A steward can define it anew with coa.create_metric().");
    }
    if (binder.denial()) {
      throw base::Error(*binder.denial()).withDetail(need);
    }
  }
  return {.relation = plan(binder, metrics)};
}

}  // namespace coa::metric
