#pragma once

#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/version.h"
#include "metric/definition.h"
#include "metric/interchange/report.h"

namespace coa::metric::interchange {

using Json = nlohmann::ordered_json;
using Columns = std::vector<std::string>;

// What a document says that coa has no use for, kept for export. An item's name is made by one of the functions below.
inline constexpr std::string_view kKeptKind = "kept";
std::string keptModel();
std::string keptDataset(const schema::TableName& table);
std::string keptField(const schema::TableName& table, const std::string& name);
std::string keptRelationship(const schema::TableName& from, const Columns& columns, const schema::TableName& to);
std::string keptMetric(const std::string& name);

struct Words {
  std::optional<std::string> description;
  std::optional<std::string> label;
  std::vector<std::string> synonyms;
  std::optional<std::string> filter;  // Of a table, as coa.set_filter takes it.
  Place place;

  void addSynonym(const std::string& synonym);
};

struct PlannedKey {
  Place place;
  schema::TableName table;
  Columns columns;
};

struct PlannedJoin {
  Place place;
  schema::TableName from;
  Columns fromColumns;
  schema::TableName to;
  Columns toColumns;

  std::string name() const;
};

// A metric or a computed dimension, before it is checked.
struct Planned {
  Place place;
  std::string name;
  std::optional<schema::TableName> table;  // Of a dimension.
  std::string expression;
  std::optional<std::string> timeColumn;
  std::optional<std::string> filter;
  Words words;
  Json options = Json::object();  // As coa.create_metric takes them.
  Json kept = Json::object();     // For export: its OSI keys that coa does not use.
  Json whole;                     // For export, should it be left out.
  std::set<std::string> uses;     // The ids of metrics and dimensions, and the names of joins.
  bool foreignSql = false;        // Written for another engine, so SQL that cannot run here is no fault.
  std::string detail;

  const char* kind() const { return table ? "dimension" : "metric"; }
  std::string title() const;  // For people.
  std::string id() const { return table ? dimensionId(*table, name) : metricId(name); }
  static std::string metricId(const std::string& name) { return "metric " + name; }
  static std::string dimensionId(const schema::TableName& table, const std::string& name);
};

// All that a document would add to a namespace, in coa's own names.
struct Plan {
  std::vector<PlannedKey> keys;
  std::vector<PlannedJoin> joins;
  std::map<std::pair<schema::TableName, std::string>, Words> words;  // By column; an empty one is the table.
  std::vector<Planned> definitions;
  std::map<std::string, Json> kept;
  std::set<std::string> leftOut;  // Ids, as in Planned::uses.
  Report report;

  void addKey(PlannedKey key);
  // Also adds the key that it leads to.
  void addJoin(PlannedJoin join);
  // Adds it once `complete` has filled it in, or else leaves it out.
  void define(Planned planned, const std::function<void(Planned&)>& complete);
  // For a definition that is not imported.
  void leaveOut(const Planned& planned);
  void addWords(const schema::TableName& table, const std::string& column, const Words& added);

 private:
  std::map<schema::TableName, std::set<std::set<std::string>>> knownKeys_;
  std::set<std::pair<std::string, std::pair<schema::TableName, schema::TableName>>> knownJoins_;
};

std::string listed(const Columns& columns);

}  // namespace coa::metric::interchange
