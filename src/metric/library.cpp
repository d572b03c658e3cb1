#include "metric/library.h"

#include "mapping/published_tables.h"

namespace coa::metric {

Metric::Metric(Definition source)
    : definition(std::move(source)), expression(sqltext::parseExpression(definition.expression, "metric expression")) {
  if (definition.filter) {
    filter = sqltext::parseExpression(*definition.filter, "metric filter");
  }
  if (definition.timeColumn) {
    timeColumn = sqltext::parseExpression(*definition.timeColumn, "time column");
  }
}

const Metric* Library::find(const std::string& name) {
  if (const auto found = metrics_.find(name); found != metrics_.end()) {
    return &found->second;
  }
  const std::optional<std::string> stored = version_.definition(base::item_kind::kMetric, name);
  return stored ? &metrics_.emplace(name, Metric(definitionFrom(name, *stored))).first->second : nullptr;
}

void Library::propose(Definition definition) {
  const std::string name = definition.name;
  metrics_.insert_or_assign(name, Metric(std::move(definition)));
}

const PublishedTables& Library::tables() {
  if (!tables_) {
    tables_ = mapping::publishedTables(version_);
  }
  return *tables_;
}

}  // namespace coa::metric
