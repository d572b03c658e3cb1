#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metric/library.h"
#include "schema/table.h"

namespace coa::metric {

struct LegalDimension {
  std::string spelling;  // As a query takes it.
  schema::TableName table;
  std::string column;
  schema::Type type;
  bool isTime = false;       // Whether it takes a grain.
  bool repeatsRows = false;  // One row can count in several of its groups.
  std::string description;
};

// All that the caller can group a metric by, nearest first. A table that several paths lead to comes once for each.
std::vector<LegalDimension> dimensionsOf(const std::string& metric, Library& library, schema::Catalog& catalog);

}  // namespace coa::metric
