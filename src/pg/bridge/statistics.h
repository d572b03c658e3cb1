#pragma once

#include <cstdint>
#include <map>
#include <string_view>

#include "pg/bridge/server.h"

// What this backend has done, for the view coa.statistics. Each role has counts of its own, since a pooler may lend one
// backend to several.
namespace coa::pg {

struct CallCounts {
  std::int64_t calls = 0;
  std::int64_t failures = 0;
  double milliseconds = 0;
};

struct CacheCounts {
  std::int64_t lookUps = 0;
  std::int64_t hits = 0;
};

struct RoleCounts {
  std::map<Oid, CallCounts> functions;
  std::map<std::string_view, CacheCounts> caches;
};

RoleCounts& countsOfCurrentRole();

// The name must be a literal.
void countLookUp(std::string_view cache, bool hit);

}  // namespace coa::pg
