#include "metric/library.h"

#include "base/cancellation.h"
#include "mapping/r2rml.h"
#include "mapping/template.h"

namespace coa::metric {
namespace {

void addColumns(const mapping::TermMap& term, std::set<std::string>& columns) {
  if (term.source == mapping::TermMap::Source::Column) {
    columns.insert(term.value);
  } else if (term.source == mapping::TermMap::Source::Template) {
    const mapping::Template parsed = mapping::Template::parse(term.value);
    columns.insert(parsed.columns.begin(), parsed.columns.end());
  }
}

void addColumns(const std::optional<mapping::Reference>& reference, std::set<std::string>& columns) {
  if (reference) {
    for (const mapping::JoinCondition& condition : reference->conditions) {
      columns.insert(condition.child);
    }
  }
}

PublishedTables readTables(const base::Version& version) {
  PublishedTables tables;
  for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
    base::checkpoint();
    const mapping::TriplesMap map = mapping::triplesMapFrom(item.name, item.definition);
    std::set<std::string>& columns = tables[map.table];
    addColumns(map.subject, columns);
    addColumns(map.subjectReference, columns);
    for (const mapping::PredicateObjectMap& rule : map.predicateObjects) {
      addColumns(rule.object, columns);
      addColumns(rule.reference, columns);
    }
  }
  return tables;
}

}  // namespace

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
    tables_ = readTables(version_);
  }
  return *tables_;
}

}  // namespace coa::metric
