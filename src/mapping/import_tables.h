#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "mapping/import.h"
#include "mapping/import_document.h"

namespace coa::mapping {

// A table or query of the document, with its names resolved.
struct ImportedTable {
  schema::TableName table;
  std::optional<SqlQuery> query;
  std::set<std::string> columns;
  // An unquoted name may stand for a column in any case. Not so for a table that the mapping names in quotes: its
  // author knows about them, and R2RML wants the error.
  bool ignoresCase = true;

  // The column that a SQL identifier names. `place` is blamed if there is none.
  const std::string& column(std::string_view identifier, const Statement& place) const;
};

// Of two logical tables, or of two triples maps.
template <class Source>
bool readsSameRows(const Source& left, const Source& right) {
  return left.query && right.query ? left.query->text == right.query->text : left.table == right.table;
}

// Asks the database once for each distinct table name and query.
class TableResolver {
 public:
  explicit TableResolver(SqlSource& source) : source_(source) {}

  const ImportedTable& resolve(Resource& logicalTable);

 private:
  ImportedTable namedTable(const Statement& name);
  ImportedTable queryTable(const Statement& sql);

  SqlSource& source_;
  std::map<std::pair<std::string_view, std::string>, ImportedTable> known_;  // By property and text.
};

}  // namespace coa::mapping
