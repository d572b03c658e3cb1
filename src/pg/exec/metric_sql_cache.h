#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "pg/bridge/server.h"

namespace coa::pg {

// The SQL of this backend's metric queries. All of it goes when factsEpoch() moves, or when the cache is full.
class MetricSqlCache {
 public:
  struct Entry {
    std::string sql;
    std::vector<Oid> tables;
  };

  // Empty when it has none. Locks the tables, so that their facts hold until the transaction ends.
  std::string find(const std::string& key);
  // `epoch` is factsEpoch() from before the query was compiled.
  void add(std::string key, Entry entry, std::uint64_t epoch);

 private:
  std::uint64_t epoch_ = 0;
  std::size_t bytes_ = 0;
  std::unordered_map<std::string, Entry> entries_;
};

}  // namespace coa::pg
