#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/error.h"
#include "relational/expr.h"
#include "schema/table.h"

// The one immutable tree that every kind of query ends in. Its main node is a whole SELECT block, so that a rewrite
// sees all the tables and conditions of a block at once, and the printer has nothing left to decide.
namespace coa::relational {

// A column of a relation that is not a table. The name is a wish; the printer makes it unique.
struct Field {
  ColumnId id = 0;
  std::string name;
  Type type;

  ExprPtr expr() const { return column(id, type); }
};

struct Scan {
  schema::TablePtr table;
  ColumnId firstColumn = 0;  // The table's columns follow in order, and then the row number.
  std::vector<std::vector<int>> assertedKeys;
  // Raised if this scan is still there before any rewrite: the caller may not read it, or it is gone.
  std::shared_ptr<const base::Error> refusal;
  std::string origin;  // What the table is read for, when that is to be explained.

  ExprPtr columnAt(int index) const { return column(firstColumn + index, table->columns[index].type); }
  // Tells apart the rows of a table with no key, consistently within one statement.
  ColumnId rowNumberId() const { return firstColumn + static_cast<int>(table->columns.size()); }
  bool provides(ColumnId id) const { return id >= firstColumn && id <= rowNumberId(); }
};

// At least one field and one row.
struct Values {
  std::vector<Field> fields;
  std::vector<Exprs> rows;
};

// Each input is a Select whose outputs match the fields by position.
struct UnionAll {
  std::vector<Field> fields;
  std::vector<RelationPtr> inputs;
  bool uniqueRows = false;  // No row comes twice.
  // The second of two inputs reads a WorkTable, and runs until it finds no new row. Duplicates are removed.
  bool recursive = false;
};

// The rows that the nearest enclosing recursion found last.
struct WorkTable {
  std::vector<Field> fields;
};

// The conditions may name any inner input of the block, and the left joins before this one.
struct LeftJoin {
  RelationPtr input;
  Exprs on;
};

struct Output {
  ColumnId id = 0;
  std::string name;
  ExprPtr value;

  ExprPtr expr() const { return column(id, value->type); }
};

enum class NullOrder : std::uint8_t { Default, First, Last };

struct SortKey {
  ExprPtr value;
  bool descending = false;
  NullOrder nulls = NullOrder::Default;
};

struct Select {
  std::vector<RelationPtr> from;  // Their cross product; none gives one row.
  std::vector<LeftJoin> leftJoins;
  Exprs where;
  std::optional<Exprs> groupBy;  // Present and empty: one group of everything.
  Exprs having;
  std::vector<Output> outputs;
  bool distinct = false;
  std::vector<SortKey> order;
  std::optional<std::int64_t> offset;  // Even 0 keeps the block from being merged, here and by the planner.
  std::optional<std::int64_t> limit;
  bool withTies = false;  // Rows that sort as the last one within the limit come too.
  // With a name, the block goes into WITH, once however often it is read. It can name no outer column.
  std::string sharedAs;
};

struct Relation {
  std::variant<Scan, Values, UnionAll, WorkTable, Select> node;
  std::size_t weight = 1;

  template <class Node>
  const Node* as() const {
    return std::get_if<Node>(&node);
  }
};

RelationPtr makeRelation(Scan scan);
RelationPtr makeRelation(Values values);
RelationPtr makeRelation(UnionAll unionAll);
RelationPtr makeRelation(WorkTable workTable);
RelationPtr makeRelation(Select select);

// Refuses a tree whose SQL would be out of all proportion.
void checkWeight(std::size_t weight);

bool provides(const Relation& relation, ColumnId id);

// Hands out the column ids of one query.
class ColumnIds {
 public:
  ColumnId next() { return next_++; }
  Scan scan(schema::TablePtr table);
  // Adds an output to a block and returns it as seen from outside.
  ExprPtr expose(Select& select, std::string name, ExprPtr value);

 private:
  ColumnId next_ = 1;
};

}  // namespace coa::relational
