#pragma once

#include <compare>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>

#include "base/version.h"
#include "mapping/rule.h"
#include "schema/table.h"

// What a mapping needs of the database.
namespace coa::review {

struct ColumnRead {
  schema::TableName table;
  std::string column;  // Empty for the table itself.

  auto operator<=>(const ColumnRead&) const = default;
};

using Reads = std::set<ColumnRead>;

// All that must exist for a rule to give its triples.
void addReads(const mapping::Rule& rule, Reads& reads);

// Gives the rules of one triples map at a time.
void forEachMap(const std::shared_ptr<const base::Version>& version,
                const std::function<void(const mapping::Rules&)>& use);

// By their local names. A class counts if its members or any of its properties need the column.
struct Readers {
  std::set<std::string> classes;
  std::set<std::string> properties;
};

std::map<ColumnRead, Readers> readersOf(const std::shared_ptr<const base::Version>& version);

}  // namespace coa::review
