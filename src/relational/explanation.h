#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "relational/relation.h"

namespace coa::relational {

struct Remark {
  std::string kind;
  std::string subject;
  std::string detail;
};

// Why each join and DISTINCT of an optimized tree had to stay.
std::vector<Remark> explainRemainingWork(const RelationPtr& select);

// Traces the columns of a tree down to its tables.
class Lineage {
 public:
  explicit Lineage(const RelationPtr& select);

  // Adds "table.column, through origin" for each table column that the value comes from.
  void addSources(const ExprPtr& value, std::set<std::string>& sources) const;

 private:
  std::unordered_map<ColumnId, Exprs> definitions_;
  std::unordered_map<ColumnId, std::string> sources_;
};

}  // namespace coa::relational
