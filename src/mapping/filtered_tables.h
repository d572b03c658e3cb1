#pragma once

#include "base/version.h"
#include "mapping/rule.h"

// A filter or condition reaches the compiler as a one-table query, whose scans merge like those of any other.
namespace coa::mapping {

// What a map reads, less the rows that fail its own condition or the filter of a table.
RuleTable filteredTable(const TriplesMap& map, const base::Version& version);

// The same table as the parent of a reference, which may join to columns that its own map does not read.
RuleTable asParent(RuleTable table, const std::vector<JoinCondition>& conditions);

// The same table where a reference with no condition reads the parent's subject from its own row.
RuleTable withColumnsOf(RuleTable table, const RuleTable& parent);

}  // namespace coa::mapping
