#pragma once

#include <optional>
#include <set>
#include <string>

#include "scan/survey.h"

// The queries that a scan runs. Each reads a bounded part of a table, and the same part each time.
namespace coa::scan {

class Sampler {
 public:
  Sampler(std::size_t rows, RowSource& source) : rows_(rows), source_(source) {}

  // Sets what the table says of its sample, or its error.
  Sample take(Table& table);

 private:
  std::size_t rows_;
  RowSource& source_;
  std::set<std::string> lostServers_;  // Each further table there would wait as long.
};

struct Overlap {
  std::size_t values = 0;  // Distinct ones of the child.
  std::size_t found = 0;

  double share() const { return values == 0 ? 0 : static_cast<double>(found) / static_cast<double>(values); }
  std::string inWords(const Table& parent) const;
};

// Whether values can be looked up there at a bounded cost.
bool isSearchable(const Table& table, const ColumnIndexes& columns);

// Looks for some of the child's values among all of the parent's. None if the query fails.
std::optional<Overlap> probeJoin(const Table& child, const ColumnIndexes& columns, const Table& parent,
                                 const ColumnIndexes& parentColumns, RowSource& source);

// How many of some rows have a value above their parent row's. None if any has one below, or the query fails.
std::optional<std::size_t> probeOrder(const Table& child, const Column& later, const Join& join, const Table& parent,
                                      const Column& earlier, RowSource& source);

}  // namespace coa::scan
