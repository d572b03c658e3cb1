#pragma once

#include <exception>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "mapping/published_tables.h"
#include "metric/interchange/element.h"
#include "metric/interchange/plan.h"
#include "metric/interchange/sql_text.h"

namespace coa::metric::interchange {

using mapping::PublishedTables;

// The published tables, as a document from another warehouse names them.
class Sources {
 public:
  // `chosen` gives the table of a dataset, and `schema` stands for every schema that the document names.
  Sources(const PublishedTables& published, std::map<std::string, std::string> chosen,
          std::optional<std::string> schema);

  const PublishedTables::value_type& tableOf(const std::string& dataset, const std::string& source);
  bool isPublished(const std::string& table) const;
  // How an expression names it: with its schema only where another table has the same name.
  std::string spell(const schema::TableName& table) const;
  // A choice for a dataset that the document does not have is an error.
  void checkChoicesUsed() const;

 private:
  const PublishedTables::value_type& find(const std::vector<NamePart>& name, bool anySchema) const;

  std::multimap<std::string, const PublishedTables::value_type*> byFoldedName_;
  std::map<std::string, std::string> chosen_;
  std::optional<std::string> schema_;
  std::set<std::string> asked_;
};

// An OSI dataset or a dbt semantic model: a table, with the document's own names for its values.
class Dataset {
 public:
  // A source that cannot be found throws only when the dataset is used.
  Dataset(std::string name, const Element& source, const std::string& sourceText, Sources& sources);

  const std::string& name() const { return name_; }
  bool found() const { return table_ != nullptr; }
  const schema::TableName& table() const { return published().first; }
  const std::string& spelledTable() const;

  // Gives a field its column, which is that of a computed dimension unless the expression only names one. Returns the
  // dimension that the name needs, with no expression yet.
  std::optional<Planned> declare(const std::string& field, const std::string& expression, const Words& words,
                                 Plan& plan);
  std::optional<std::string> column(const NamePart& name) const;
  bool has(const NamePart& name) const { return found() && (fieldNamed(name) != nullptr || column(name)); }
  // A field or else a column, as table.column.
  std::string spell(const NamePart& name, std::set<std::string>& uses, bool columnFirst = false) const;
  // The column that a key or a join names, directly or through a field.
  std::string keyColumn(const std::string& name) const;
  // Known for a field that is a plain column.
  std::optional<schema::TypeKind> typeOf(const std::string& field, schema::Catalog& catalog) const;
  // An expression over this table's columns, with each name in full.
  std::string qualify(const std::string& sql, std::set<std::string>& uses) const;

 private:
  struct Field {
    std::string column;
    bool computed = false;
  };

  const PublishedTables::value_type& published() const;
  const Field* fieldNamed(const NamePart& name) const;
  base::Error unknownColumn(const std::string& name) const;

  std::string name_;
  const PublishedTables::value_type* table_ = nullptr;
  std::exception_ptr failure_;
  std::string spelled_;
  std::map<std::string, std::string> columnsByFoldedName_;
  std::map<std::string, Field> fields_;
  std::map<std::string, std::string> fieldsByFoldedName_;
};

}  // namespace coa::metric::interchange
