#pragma once

#include <cstdint>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "pg/exec/saved_statement.h"
#include "rewrite/compiler.h"

namespace coa::pg {

struct SparqlPlan {
  SparqlPlan(rewrite::Compiled compiled, const std::string& sql, std::vector<Oid> tableIds);

  std::vector<rewrite::ResultVariable> variables;
  rewrite::Specialization specialization;
  std::vector<base::Error> notices;
  std::vector<Oid> tables;  // All whose facts it rests on, even those that its SQL no longer names.
  std::size_t bytes;
  SavedStatement statement;
};

// Shared, since a row policy may call coa again and push the running plan out of the cache.
struct BoundPlan {
  std::shared_ptr<const SparqlPlan> plan;
  std::vector<std::string> parameters;
};

// The plans of this backend, by query shape. The least recently used go first, and all go when factsEpoch() moves.
class PlanCache {
 public:
  // Locks the plan's tables, so that its facts hold until the transaction ends.
  std::optional<BoundPlan> find(const std::string& key, const rewrite::ConstantTerms& constants);
  void add(std::string key, std::shared_ptr<const SparqlPlan> plan);

 private:
  struct Entry {
    std::string key;
    std::shared_ptr<const SparqlPlan> plan;
  };

  void dropIfStale();
  void drop(std::list<Entry>::iterator entry);

  std::uint64_t epoch_ = 0;
  std::size_t bytes_ = 0;
  std::list<Entry> entries_;
  std::unordered_multimap<std::string_view, std::list<Entry>::iterator> byKey_;
};

}  // namespace coa::pg
