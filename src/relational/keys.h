#pragma once

#include <map>
#include <optional>
#include <string>
#include <utility>

#include "relational/traversal.h"

// What the tables' keys prove about the rows of a block.
namespace coa::relational {

// As positions among the scan's columns. The row number is a key too.
std::vector<std::vector<int>> keysOf(const Scan& scan);

// The two columns or constants that a condition makes one value, seen through casts that lose nothing.
std::optional<std::pair<ExprPtr, ExprPtr>> equatedBy(const ExprPtr& condition);

// The classes of columns that some conditions make equal, to each other or to one constant.
class Equalities {
 public:
  void add(const Exprs& conditions);
  // The same number for all columns of a class.
  int classOf(ColumnId column) const;
  // Equal for two scans of a table exactly when this key makes them the same row.
  std::vector<int> classesOf(const Scan& scan, const std::vector<int>& key) const;

 private:
  int nodeOf(const ExprPtr& value);

  std::unordered_map<int, int> parents_;
  std::map<std::pair<int, std::string>, int> constants_;
};

// With none of these, any two joined and filtered rows of the block differ in one of the values.
std::vector<RelationPtr> inputsThatMayRepeat(const Select& select, const Exprs& values);
// Whether any two of its rows do, after grouping.
bool rowsDifferIn(const Select& select, const Exprs& values);
// Whether a row meets at most one row of the join's input, or at most one for each value of the `known` columns.
bool matchesAtMostOnce(const LeftJoin& join, ColumnSet known = {});

}  // namespace coa::relational
