// This backend's part of the view coa.statistics.

#include "pg/bridge/statistics.h"

#include <nlohmann/json.hpp>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

namespace coa::pg {

COA_FUNCTION(coa_backend_statistics) {
  const RoleCounts& own = countsOfCurrentRole();
  nlohmann::json rows = nlohmann::json::array();
  for (const auto& [function, counts] : own.functions) {
    rows.push_back({{"function", function},
                    {"calls", counts.calls},
                    {"failures", counts.failures},
                    {"total_ms", counts.milliseconds}});
  }
  for (const auto& [cache, counts] : own.caches) {
    rows.push_back({{"cache", cache}, {"calls", counts.lookUps}, {"hits", counts.hits}});
  }
  return jsonbDatum(rows.dump());
}

}  // namespace coa::pg
