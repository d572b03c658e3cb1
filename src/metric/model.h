#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/version.h"
#include "metric/definition.h"
#include "ontology/condition.h"
#include "schema/table.h"

namespace coa::metric {

struct ModelTable;
using ColumnNames = std::vector<std::string>;

// An approved join.
struct Link {
  const ModelTable* child = nullptr;
  const ModelTable* parent = nullptr;
  ColumnNames childColumns;
  ColumnNames parentColumns;
  std::vector<std::string> names;  // The first is the one to suggest.
  bool toKey = false;              // The parent's columns are an approved key.
};

struct Step {
  const Link* link = nullptr;
  bool inverse = false;

  const ModelTable& from() const { return inverse ? *link->parent : *link->child; }
  const ModelTable& to() const { return inverse ? *link->child : *link->parent; }
  const ColumnNames& fromColumns() const { return inverse ? link->parentColumns : link->childColumns; }
  const ColumnNames& toColumns() const { return inverse ? link->childColumns : link->parentColumns; }
  // Whether the version says that it reaches at most one row.
  bool reachesOne() const;
  bool operator==(const Step&) const = default;
};

using Path = std::vector<Step>;

struct ModelTable {
  schema::TableName name;
  std::set<std::string> columns;
  std::map<std::string, ComputedDimension> computed;
  std::map<std::string, std::string> descriptions;
  std::vector<ColumnNames> keys;
  std::optional<ontology::Condition> filter;
  std::vector<Step> steps;

  // The column or computed dimension of that name, or else the only one that differs from it in case alone.
  std::optional<std::string> findColumn(const std::string& written) const;
};

using Tables = std::vector<const ModelTable*>;

// The published tables and the joins between them.
class Model {
 public:
  explicit Model(const base::Version& version);
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  ~Model() = default;

  const std::map<schema::TableName, ModelTable>& tables() const { return tables_; }
  const schema::ExposedColumns& exposed() const { return exposed_; }
  const ModelTable* find(const schema::TableName& name) const;
  // These three ignore case where no name matches exactly.
  Tables tablesNamed(const std::string& name) const;
  Tables tablesWith(const std::string& column) const;
  std::vector<Step> stepsNamed(const std::string& name) const;

  // The best paths, each as good as the others. None when nothing joins the tables.
  const std::vector<Path>& routes(const ModelTable& from, const ModelTable& to) const;

  void add(const ComputedDimension& dimension);

 private:
  void readShapes(const base::Version& version);
  void readMaps(const base::Version& version);
  void addLink(const schema::TableName& child, const schema::TableName& parent, Link link, const std::string& property);

  schema::ExposedColumns exposed_;
  std::map<schema::TableName, ModelTable> tables_;
  std::deque<Link> links_;
  std::map<std::string, Tables> byName_;
  std::map<std::string, Tables> byColumn_;
  std::map<std::string, std::vector<Step>> byLinkName_;
  mutable std::map<std::pair<const ModelTable*, const ModelTable*>, std::vector<Path>> routes_;
};

inline constexpr std::string_view kInverseEnding = "_inverse";

}  // namespace coa::metric
