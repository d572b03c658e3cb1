#pragma once

#include <map>
#include <set>
#include <string>

#include "base/version.h"
#include "mapping/r2rml.h"

namespace coa::mapping {

// By the name of a triples map: the columns of its logical table that it reads, or that other maps join to.
using ColumnsByMap = std::map<std::string, std::set<std::string>>;
void noteColumnsUsed(const TriplesMap& map, ColumnsByMap& used);

using PublishedTables = std::map<schema::TableName, std::set<std::string>>;

// The tables that a version's triples maps read, each with the columns that give a term, join or filter.
PublishedTables publishedTables(const base::Version& version);

}  // namespace coa::mapping
