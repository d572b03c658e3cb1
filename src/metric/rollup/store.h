#pragma once

#include <string>
#include <vector>

#include "schema/table.h"

namespace coa::metric::rollup {

// One of the tables in which a rollup is stored.
struct StoredTable {
  std::string rollup;
  schema::TableName table;
  std::string shape;  // As JSON.
};

inline bool isStored(const schema::TableName& table) { return table.schema == "coa_derived"; }

// A query reads rollups when the catalog that it is compiled with is also one of these.
class Store {
 public:
  virtual ~Store() = default;

  // The smallest first.
  virtual std::vector<StoredTable> tablesOf(const std::string& namespaceName) const = 0;
  // Whether it is fresh in the running query's snapshot, and the caller could read all that it was made from.
  virtual bool serves(const StoredTable& table) const = 0;
};

}  // namespace coa::metric::rollup
