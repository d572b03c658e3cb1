#pragma once

#include "base/sql_runner.h"

namespace coa::pg {

// Runs SQL as the current role, in the snapshot of the calling statement. The plan may be parallel.
class CallerRunner final : public base::SqlRunner {
 public:
  // Also refuses a statement in which search_path has led an operator to a function of an ordinary role.
  std::vector<base::ResultColumn> describe(const std::string& sql) override;
  std::vector<base::ResultRow> run(const std::string& sql) override;
};

}  // namespace coa::pg
