#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace coa::scan {

using Cell = std::optional<std::string>;

struct Rows {
  std::vector<std::vector<Cell>> columns;  // Of the rows kept, as text, with dates in ISO form and UTC.
  std::size_t total = 0;                   // Before any were left out.
  std::string sqlState;                    // Set when the query failed or ran out of time.

  bool failed() const { return !sqlState.empty(); }
  std::size_t size() const { return columns.empty() ? 0 : columns[0].size(); }
};

// The rows that the caller may read.
class RowSource {
 public:
  virtual ~RowSource() = default;

  // Keeps at most `keep` rows, from all through the result and the same each time.
  virtual Rows read(const std::string& sql, std::size_t keep, int milliseconds) = 0;
};

}  // namespace coa::scan
