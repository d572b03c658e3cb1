#pragma once

#include "metric/rollup/store.h"

namespace coa::pg {

// It has none while the setting coa.use_rollups is off.
class LiveRollups : public metric::rollup::Store {
 public:
  std::vector<metric::rollup::StoredTable> tablesOf(const std::string& namespaceName) const override;
  bool serves(const metric::rollup::StoredTable& table) const override;
};

void defineRollupSetting();

}  // namespace coa::pg
