#pragma once

#include "mapping/import.h"

namespace coa::pg {

// The logical tables of a mapping, through the guard, with the caller's rights and search_path.
class GuardedSource final : public mapping::SqlSource {
 public:
  std::optional<mapping::SourceTable> findTable(const std::vector<std::string>& parts) override;
  mapping::SqlQuery describeQuery(const std::string& sql) override;
};

}  // namespace coa::pg
