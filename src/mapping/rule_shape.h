#pragma once

#include <compare>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "mapping/rule.h"

namespace coa::mapping {

// A column of one of a shape's sources.
struct Cell {
  std::size_t source = 0;
  std::string column;

  auto operator<=>(const Cell&) const = default;
};

// A term or a condition. Two with the same text are the same function of their cells.
struct Formula {
  std::string text;
  std::vector<Cell> cells;

  auto operator<=>(const Formula&) const = default;
};

// A table, or an opaque query.
struct RowSource {
  schema::TableName table;
  const SqlQuery* query = nullptr;

  bool operator==(const RowSource& other) const;
};

// A rule as a conjunctive query, whatever way its mapping spelt it. It borrows the rule's queries.
struct RuleShape {
  std::vector<RowSource> sources;  // In the order of the rule's scans.
  std::set<std::pair<Cell, Cell>> joins;
  std::set<Formula> conditions;
  std::set<Cell> notNull;
  Formula subject;
  Formula predicate;
  Formula object;
  Formula graph;
  // Equal for two rules that differ only in which rows they keep.
  std::string frame;
};

RuleShape shapeOf(const Rule& rule);

// For rules that outlive it.
class RuleShapes {
 public:
  const RuleShape& of(const Rule& rule);

 private:
  std::map<const Rule*, RuleShape> shapes_;
};

}  // namespace coa::mapping
