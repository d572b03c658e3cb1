#include "metric/library.h"

#include <algorithm>

#include "base/error.h"
#include "schema/quoting.h"
#include "sqltext/shorthand.h"
#include "sqltext/subqueries.h"
#include "sqltext/tokens.h"
#include "text/suggestion.h"

namespace coa::metric {
namespace {

constexpr std::size_t kRememberedNames = 1000;

}  // namespace

Metric::Metric(Definition source) : definition(std::move(source)), isSelect(sqltext::isSelect(definition.expression)) {
  if (!isSelect) {
    expression = sqltext::parseExpression(definition.expression, "metric expression");
  }
  if (definition.filter) {
    filter = sqltext::parseExpression(sqltext::quoteSubqueries(*definition.filter), "metric filter");
  }
  if (definition.timeColumn) {
    timeColumn = sqltext::parseExpression(*definition.timeColumn, "time column");
  }
}

std::optional<base::Item> Library::read(const std::string& name) const {
  if (std::optional<std::string> stored = version_.definition(base::item_kind::kMetric, name)) {
    return base::Item{.name = name, .definition = std::move(*stored)};
  }
  std::vector<base::Item> alike = name == sqltext::folded(name)
                                      ? version_.itemsMentioning(base::item_kind::kMetric, foldedNameMention(name))
                                      : std::vector<base::Item>();
  return alike.size() == 1 ? std::optional(std::move(alike[0])) : std::nullopt;
}

const Metric* Library::find(const std::string& name) {
  if (const auto found = metrics_.find(name); found != metrics_.end()) {
    return &found->second;
  }
  if (const auto found = otherNames_.find(name); found != otherNames_.end()) {
    return found->second;
  }
  const std::optional<base::Item> item = read(name);
  const Metric* metric =
      item ? &metrics_.try_emplace(item->name, definitionFrom(item->name, item->definition)).first->second : nullptr;
  if (otherNames_.size() >= kRememberedNames) {
    otherNames_.clear();
  }
  return otherNames_[name] = metric;
}

const Metric& Library::named(const std::string& name) {
  if (const Metric* metric = find(name)) {
    return *metric;
  }
  std::vector<std::string> known = version_.names(base::item_kind::kMetric);
  std::ranges::transform(known, known.begin(), schema::quoteIdentifier);
  throw base::Error(sqlstate::kUndefinedObject, "metric \"" + name + "\" does not exist")
      .withDetail("Outside an aggregate such as sum(...), a name stands for a metric.")
      .withHint(text::suggestion(name, known, "The namespace has no metrics."));
}

Model& Library::loadedModel() {
  if (!model_) {
    model_ = std::make_unique<Model>(version_);
  }
  return *model_;
}

const sqltext::Node& Library::expressionOf(const ComputedDimension& dimension) {
  const auto found = expressions_.find(dimension.expression);
  if (found != expressions_.end()) {
    return found->second;
  }
  return expressions_[dimension.expression] = sqltext::parseExpression(dimension.expression, "computed dimension");
}

void Library::propose(Definition definition) {
  const std::string name = definition.name;
  metrics_.insert_or_assign(name, Metric(std::move(definition)));
}

void Library::propose(const ComputedDimension& dimension) {
  expressionOf(dimension);
  loadedModel().add(dimension);
}

}  // namespace coa::metric
