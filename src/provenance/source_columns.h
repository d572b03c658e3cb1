#pragma once

#include <compare>
#include <set>
#include <string>

#include "mapping/rule.h"
#include "metric/library.h"
#include "schema/table.h"

// The columns from which terms and metrics are computed. Nothing here depends on the caller's rights.
namespace coa::provenance {

struct SourceColumn {
  schema::TableName table;
  std::string column;  // Empty for the rows of the table as such.

  auto operator<=>(const SourceColumn&) const = default;
};

using SourceColumns = std::set<SourceColumn>;

// Those that give the members of a rule's class or the values of its property, with those that it joins or tests.
SourceColumns sourcesOfRule(const mapping::Rule& rule);

// The same for a metric, with all that it names written out. A SELECT in it is left to the catalog.
SourceColumns sourcesOfMetric(const std::string& name, metric::Library& library, schema::Catalog& catalog);

}  // namespace coa::provenance
