#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "reader/sql/block.h"

namespace coa::reader {

// The rows of a query before it tests its groups, sorts and shows them.
struct Summary {
  relational::Select select;  // With no outputs yet, unless it is a metric of several columns.
  std::map<std::uint64_t, relational::ExprPtr> values;  // Of its keys and aggregates, by hashOf().
};

// What a summary has to provide. Keys are columns.
struct Needs {
  std::vector<Term> keys;
  std::vector<Term> aggregates;
};

// Each aggregate sees each of its rows once, whatever the joins repeat.
Summary summarise(Statement& statement, const Query& query, const Needs& needs);

// The same through the definitions of governed metrics. With `isWhole` it is the statement's only block.
Summary summariseMetrics(Statement& statement, const Query& query, const Needs& needs, bool isWhole);
// What that puts to the metric compiler.
metric::Query metricQueryOf(Statement& statement, const Query& query, const Needs& needs);

}  // namespace coa::reader
