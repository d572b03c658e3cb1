// Binds conversions(...) and conversion_rate(...). rows.cpp credits the events.

#include <algorithm>
#include <utility>

#include "metric/allowlist.h"
#include "metric/binder.h"
#include "metric/functions.h"
#include "metric/homes.h"
#include "metric/row_translator.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using sqltext::Node;
using sqltext::NodeKind;

void addLinks(const Node& link, std::vector<std::pair<const Node*, const Node*>>& sides) {
  if (link.kind == NodeKind::And || link.kind == NodeKind::Row) {
    std::ranges::for_each(link.arguments, [&](const Node& part) { addLinks(part, sides); });
  } else if (link.kind == NodeKind::Operator && link.text == "=") {
    sides.emplace_back(link.arguments.data(), &link.arguments[1]);
  } else if (link.kind == NodeKind::Name) {
    sides.emplace_back(&link, &link);
  } else {
    throw base::Error(sqlstate::kInvalidParameterValue, "the events of a conversion must be linked by equal columns")
        .withHint("Write visits.user_id = orders.user_id, or user_id if both tables have it. AND joins several.");
  }
}

}  // namespace

ExprPtr Binder::conversion(const Node& call) {
  Surroundings inner = around_;
  inner.needsTime = true;
  const ExprPtr base = within(std::move(inner), call.arguments[0]);
  Measure measure = onlyMeasure(base, call.text);

  // Nothing around the call holds for the later events, and they may be rows of the same table.
  Binder apart(context_, request_);
  apart.around_.needsTime = true;
  const Measure& later = apart.onlyMeasure(apart.bind(termsFrom(call, 1)[0]), call.text);
  if (measure.snapshot || measure.conversion || later.snapshot || later.conversion || later.totalWithin ||
      !later.windows.empty() || measure.ofSelect || later.ofSelect || measure.source->readsChildren(measure.time) ||
      later.source->readsChildren(later.time)) {
    throw base::Error(sqlstate::kWrongObjectType,
                      call.text + " needs two plain aggregates, each with a time of its own");
  }
  Conversion converted{later.source, later.time, later.conditions};
  std::vector<std::pair<const Node*, const Node*>> sides;
  addLinks(call.arguments[2], sides);
  const Scope& scope = *around_.scope;
  for (auto [first, second] : sides) {
    const auto reach = [&](const Node* ofFirst, const Node* ofLater) {
      return std::max(reachOf(*measure.source->root().table, *ofFirst, scope),
                      reachOf(*later.source->root().table, *ofLater, scope));
    };
    if (reach(second, first) < reach(first, second)) {
      std::swap(first, second);
    }
    converted.links.push_back(
        applyOperator("=", RowTranslator(context_, *measure.source, nullptr).single(context_.term(*first, scope)),
                      RowTranslator(context_, *later.source, nullptr).single(context_.term(*second, scope))));
  }
  if (call.arguments.size() > 3) {
    converted.within = spanAt(call, 3, false);
  }
  converted.firstEvents = measure.id;
  // The first aggregate gives way, but its FILTER still says which rows are first events.
  if (measure.aggregate->kind == rel::ExprKind::Filtered) {
    rel::addCondition(measure.conditions, measure.aggregate->arguments[1]);
  }
  measure.aggregate = later.aggregate;
  measure.nature = std::max(later.nature, Nature::Count);
  measure.conversion = std::move(converted);
  const ExprPtr conversions = remember(std::move(measure));
  return call.text == "conversions" ? conversions : applyOperator("/", conversions, base);
}

}  // namespace coa::metric
