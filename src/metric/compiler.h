#pragma once

#include <string>
#include <vector>

#include "metric/library.h"
#include "metric/query.h"
#include "relational/relation.h"

namespace coa::metric {

struct ResultColumn {
  std::string name;
  schema::Type type;  // An estimate. The server has the last word.
  bool isMetric = false;
  bool repeatsRows = false;  // Of a dimension: one row can count in several of its groups.
};

struct Compiled {
  relational::RelationPtr relation;  // A Select, ready to print: the dimensions, then the metrics.
  std::vector<ResultColumn> columns;
  std::vector<schema::TableName> tables;  // All that the answer rests on, apart from those of a whole SELECT.
  bool hasSelect = false;
  bool onlyAdds =
      false;  // With splitsRatio: each aggregate is a sum or a count, or an average that was split into those.
  std::vector<std::string> rollups;  // The names of those that it reads.
};

// Raises 42501 when the caller may not read all that the query needs.
Compiled compile(const Query& query, Library& library, schema::Catalog& catalog);

class Context;
Compiled compile(Context& context);

}  // namespace coa::metric
