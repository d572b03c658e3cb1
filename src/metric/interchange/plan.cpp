#include "metric/interchange/plan.h"

#include <algorithm>

#include "base/limits.h"
#include "metric/interchange/limits.h"
#include "schema/quoting.h"

namespace coa::metric::interchange {

std::string listed(const Columns& columns) {
  std::string out;
  for (const std::string& column : columns) {
    out += (out.empty() ? "" : ", ") + schema::quoteIdentifier(column);
  }
  return "(" + out + ")";
}

std::string keptModel() { return "model"; }
std::string keptDataset(const schema::TableName& table) { return "dataset " + schema::quoteTable(table); }
std::string keptField(const schema::TableName& table, const std::string& name) {
  return "field " + schema::quoteTable(table) + "." + name;
}
std::string keptRelationship(const schema::TableName& from, const Columns& columns, const schema::TableName& to) {
  return "relationship " + schema::quoteTable(from) + listed(columns) + schema::quoteTable(to);
}
std::string keptMetric(const std::string& name) { return "metric " + name; }

void Words::addSynonym(const std::string& synonym) {
  if (std::ranges::find(synonyms, synonym) != synonyms.end()) {
    return;
  }
  if (synonyms.size() == limits::kMetricSynonyms) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "there are more than " + std::to_string(limits::kMetricSynonyms) + " synonyms");
  }
  synonyms.push_back(synonym);
}

std::string PlannedJoin::name() const {
  return schema::quoteIdentifier(from.name) + " " + listed(fromColumns) + " -> " + schema::quoteIdentifier(to.name) +
         " " + listed(toColumns);
}

std::string Planned::title() const {
  return table ? schema::quoteIdentifier(table->name) + "." + schema::quoteIdentifier(name) : name;
}

std::string Planned::dimensionId(const schema::TableName& table, const std::string& name) {
  return "dimension " + schema::quoteTable(table) + "." + schema::quoteIdentifier(name);
}

void Plan::addKey(PlannedKey key) {
  const std::set<std::string> columns(key.columns.begin(), key.columns.end());
  if (columns.size() < key.columns.size()) {
    throw base::Error(sqlstate::kDuplicateColumn, "a column appears twice in " + listed(key.columns));
  }
  if (knownKeys_[key.table].insert(columns).second) {
    keys.push_back(std::move(key));
  }
}

void Plan::addJoin(PlannedJoin join) {
  if (join.fromColumns.size() != join.toColumns.size() || join.fromColumns.empty()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "both ends must have the same number of columns, at least one");
  }
  if (std::tie(join.from, join.fromColumns) == std::tie(join.to, join.toColumns) ||
      !knownJoins_.insert({join.name(), {join.from, join.to}}).second) {
    return;
  }
  if (joins.size() == limits::kImportedJoins) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "the document has more than " + std::to_string(limits::kImportedJoins) + " joins");
  }
  addKey({join.place, join.to, join.toColumns});
  joins.push_back(std::move(join));
}

void Plan::define(Planned planned, const std::function<void(Planned&)>& complete) {
  if (report.attempt(planned.kind(), planned.title(), planned.place, [&] { complete(planned); })) {
    definitions.push_back(std::move(planned));
  } else {
    leaveOut(planned);
  }
}

void Plan::leaveOut(const Planned& planned) {
  leftOut.insert(planned.id());
  if (!planned.whole.is_null()) {
    kept[planned.table ? keptField(*planned.table, planned.name) : keptMetric(planned.name)] = planned.whole;
  }
}

void Plan::addWords(const schema::TableName& table, const std::string& column, const Words& added) {
  if (!added.description && !added.label && !added.filter && added.synonyms.empty()) {
    return;
  }
  Words& known = words[{table, column}];
  known.place = added.place;
  known.description = known.description ? known.description : added.description;
  known.label = known.label ? known.label : added.label;
  known.filter = known.filter ? known.filter : added.filter;
  for (const std::string& synonym : added.synonyms) {
    known.addSynonym(synonym);
  }
}

}  // namespace coa::metric::interchange
