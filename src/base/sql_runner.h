#pragma once

#include <optional>
#include <string>
#include <vector>

namespace coa::base {

struct ResultColumn {
  std::string name;
  std::string type;  // As the server spells it.
};

struct ResultRow {
  std::vector<std::optional<std::string>> cells;  // As text.
  std::string json;                               // An object with a member for each column.
};

// One SELECT at a time, read-only and with the caller's own rights.
class SqlRunner {
 public:
  virtual ~SqlRunner() = default;

  // Has the server check the statement, and runs nothing.
  virtual std::vector<ResultColumn> describe(const std::string& sql) = 0;
  virtual std::vector<ResultRow> run(const std::string& sql) = 0;
};

}  // namespace coa::base
