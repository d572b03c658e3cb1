#include "pg/exec/metric_sql_cache.h"

#include <utility>

#include "base/limits.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/statistics.h"
#include "pg/catalog/invalidation.h"

extern "C" {
#include <storage/lmgr.h>
}

namespace coa::pg {

std::string MetricSqlCache::find(const std::string& key) {
  const auto found = entries_.find(key);
  if (found == entries_.end() || epoch_ != factsEpoch()) {
    countLookUp("metric SQL", false);
    return {};
  }
  // Waiting for a lock is how we hear of DDL that was still in progress.
  for (const Oid table : found->second.tables) {
    guarded([table] { LockRelationOid(table, AccessShareLock); });
  }
  countLookUp("metric SQL", epoch_ == factsEpoch());
  return epoch_ == factsEpoch() ? found->second.sql : std::string();
}

void MetricSqlCache::add(std::string key, Entry entry, std::uint64_t epoch) {
  const std::size_t bytes = key.size() + entry.sql.size();
  if (epoch != factsEpoch() || bytes > limits::kCachedPlanBytes) {
    return;
  }
  if (epoch_ != epoch || entries_.size() >= limits::kCachedPlans || bytes_ + bytes > limits::kCachedPlanBytes) {
    entries_.clear();
    bytes_ = 0;
    epoch_ = epoch;
  }
  bytes_ += bytes;
  entries_.insert_or_assign(std::move(key), std::move(entry));
}

}  // namespace coa::pg
