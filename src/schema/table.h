#pragma once

#include <compare>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "schema/type.h"

namespace coa::schema {

struct TableName {
  std::string schema;
  std::string name;

  auto operator<=>(const TableName&) const = default;
};

struct Column {
  std::string name;
  Type type;
  bool notNull = false;
  bool readable = true;
};

struct ForeignKey {
  std::vector<int> columns;
  TableName parent;
  std::vector<std::string> parentColumns;
};

// A table as it is for this caller, now. Rewrites believe all of it, so it holds only the constraints that are proven:
// none that is deferrable, partial, not validated, or void under inheritance or row security.
struct Table {
  TableName name;
  std::vector<Column> columns;
  std::vector<std::vector<int>> keys;  // Unique among the rows where none of the columns is null.
  std::vector<ForeignKey> foreignKeys;
  bool readable = true;       // Whether any column is.
  double estimatedRows = -1;  // Negative when unknown. It may choose between plans, never between answers.
  std::string sql;            // A guarded query that is read in place of a table.

  std::optional<int> find(std::string_view column) const {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (columns[i].name == column) {
        return static_cast<int>(i);
      }
    }
    return std::nullopt;
  }
};

using TablePtr = std::shared_ptr<const Table>;
using ExposedColumns = std::map<TableName, std::set<std::string>>;

// The compiler's only window on the live database.
class Catalog {
 public:
  virtual ~Catalog() = default;

  // Null when there is no such table. The same pointer each time.
  virtual TablePtr table(const TableName& name) = 0;
  // Whether text with the database's default collation sorts as SPARQL wants.
  virtual bool sortsByCodePoint() const = 0;

  // Whether the caller has the privileges of a role.
  virtual bool hasRole(const std::string& /*role*/) const { return false; }
  // A SELECT as a table, once it has passed the SQL guard. Null from a catalog that has no guard.
  virtual TablePtr query(const std::string& /*sql*/, const ExposedColumns& /*exposed*/) { return nullptr; }
};

}  // namespace coa::schema
