#pragma once

#include <string>
#include <vector>

#include "metric/binder.h"
#include "metric/query.h"
#include "relational/relation.h"

namespace coa::metric {

struct ResultColumn {
  std::string name;
  schema::Type type;  // An estimate. The server has the last word.
  bool isMetric = false;
  bool repeatsRows = false;  // Of a dimension: one row can count in several of its groups.
};

// A partial aggregate, such as the sum that an average needs.
struct Part {
  relational::ColumnId id = 0;
  std::string combine;  // The aggregate that makes one value of several groups. Empty when none can.
};

struct Compiled {
  relational::RelationPtr relation;  // A Select, ready to print: the dimensions, then the metrics.
  std::vector<ResultColumn> columns;
  std::vector<schema::TableName> tables;  // All that the answer rests on.

  // With Query::asParts, the relation has these in place of the metrics, and each metric is a formula over them.
  std::vector<Part> parts;
  relational::Exprs formulas;
};

// Raises 42501 when the caller may not read all that the query needs.
Compiled compile(const Query& query, Library& library, schema::Catalog& catalog);

// The second half of compile(). Each fact is aggregated at its own grain, and the formulas combine the results.
relational::RelationPtr plan(Binder& binder, const std::vector<BoundMetric>& metrics);

}  // namespace coa::metric
