#pragma once

#include <string>
#include <vector>

#include "metric/library.h"
#include "metric/query.h"

namespace coa::metric::rollup {

struct TablePlan {
  std::string shape;  // JSON.
  std::string sql;    // Gives the table's rows.
};

// The tables from which this query can be answered, and coarser ones where its aggregates allow.
std::vector<TablePlan> planTables(Query query, Library& library, schema::Catalog& catalog);

}  // namespace coa::metric::rollup
