#include "pg/exec/plan_cache.h"

#include <algorithm>

#include "base/limits.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/invalidation.h"

extern "C" {
#include <storage/lmgr.h>
}

namespace coa::pg {

SparqlPlan::SparqlPlan(rewrite::Compiled compiled, const std::string& sql, std::vector<Oid> tableIds)
    : variables(std::move(compiled.variables)),
      specialization(std::move(compiled.specialization)),
      notices(std::move(compiled.notices)),
      tables(std::move(tableIds)),
      bytes(sql.size() + specialization.bytes()),
      statement(sql, specialization.parameterTypes()) {}

std::optional<BoundPlan> PlanCache::find(const std::string& key, const rewrite::ConstantTerms& constants) {
  dropIfStale();
  for (auto [candidate, end] = byKey_.equal_range(key); candidate != end; ++candidate) {
    const auto entry = candidate->second;
    std::optional<std::vector<std::string>> parameters = entry->plan->specialization.parametersFor(constants);
    if (!parameters) {
      continue;
    }
    entries_.splice(entries_.begin(), entries_, entry);
    BoundPlan bound{entry->plan, std::move(*parameters)};
    // Waiting for a lock is how we hear of DDL that was still in progress.
    guarded([&] {
      for (const Oid table : bound.plan->tables) {
        LockRelationOid(table, AccessShareLock);
      }
    });
    return epoch_ == factsEpoch() ? std::optional(std::move(bound)) : std::nullopt;
  }
  return std::nullopt;
}

void PlanCache::add(std::string key, std::shared_ptr<const SparqlPlan> plan) {
  dropIfStale();
  bytes_ += key.size() + plan->bytes;
  entries_.push_front({std::move(key), std::move(plan)});
  byKey_.emplace(entries_.front().key, entries_.begin());
  while (entries_.size() > limits::kCachedPlans || bytes_ > limits::kCachedPlanBytes) {
    drop(std::prev(entries_.end()));
  }
}

void PlanCache::dropIfStale() {
  if (epoch_ != factsEpoch()) {
    byKey_.clear();
    entries_.clear();
    bytes_ = 0;
    epoch_ = factsEpoch();
  }
}

void PlanCache::drop(std::list<Entry>::iterator entry) {
  const auto [first, last] = byKey_.equal_range(entry->key);
  byKey_.erase(std::find_if(first, last, [entry](const auto& indexed) { return indexed.second == entry; }));
  bytes_ -= entry->key.size() + entry->plan->bytes;
  entries_.erase(entry);
}

}  // namespace coa::pg
