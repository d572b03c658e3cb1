#include "enrich/table_order.h"

#include <set>

namespace coa::enrich {

std::vector<std::int64_t> parentsFirst(const std::map<std::int64_t, std::vector<std::int64_t>>& parentsOf) {
  std::vector<std::int64_t> order;
  std::set<std::int64_t> seen;
  std::vector<std::pair<std::int64_t, std::size_t>> path;  // A table, and how many of its parents were visited.
  const auto visit = [&](std::int64_t table) {
    if (parentsOf.contains(table) && seen.insert(table).second) {
      path.emplace_back(table, 0);
    }
  };
  for (const auto& entry : parentsOf) {
    for (visit(entry.first); !path.empty();) {
      auto& [table, visited] = path.back();
      if (const std::vector<std::int64_t>& parents = parentsOf.at(table); visited < parents.size()) {
        visit(parents[visited++]);
      } else {
        order.push_back(table);
        path.pop_back();
      }
    }
  }
  return order;
}

}  // namespace coa::enrich
