#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "schema/table.h"

namespace coa::mapping {

struct ColumnReference {
  std::size_t table = 0;  // An index into SqlQuery::tables.
  std::string name;

  bool operator==(const ColumnReference&) const = default;
};

// Guarded SQL around some columns: pieces[0] columns[0] pieces[1] ... With no pieces it is its one column as it stands,
// in whatever type that has at query time.
struct SqlFragment {
  std::vector<std::string> pieces;
  std::vector<ColumnReference> columns;
  schema::TypeKind type = schema::TypeKind::Text;  // Never Enum or Other: such a value is cast to text.

  bool operator==(const SqlFragment&) const = default;
};

struct QueryColumn {
  std::string name;
  SqlFragment value;  // Of an opaque query, only the type.

  bool operator==(const QueryColumn&) const = default;
};

// An rr:sqlQuery that has passed the guard, with its names resolved. One that only joins, filters and computes is taken
// apart, so that its tables' keys count and its scans can merge with others. Its DISTINCT and ORDER BY are then
// dropped, since a graph is a set. Any other stays opaque.
struct SqlQuery {
  std::string text;  // Means the same under any search_path that starts with pg_catalog.
  bool opaque = false;
  std::vector<schema::TableName> tables;  // One for each mention.
  std::vector<QueryColumn> columns;

  // When taken apart. A join is a plain "=" between two columns.
  std::vector<std::pair<ColumnReference, ColumnReference>> joins;
  std::vector<SqlFragment> conditions;

  // When opaque: the columns that it reads, and the keys that its GROUP BY or DISTINCT gives.
  std::vector<ColumnReference> reads;
  std::vector<std::vector<std::string>> keys;

  bool operator==(const SqlQuery&) const = default;
};

}  // namespace coa::mapping
