#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace coa::enrich {

// Each table after its parents, except along the join that closes a cycle. Parents that are not keys of the map are
// left out.
std::vector<std::int64_t> parentsFirst(const std::map<std::int64_t, std::vector<std::int64_t>>& parentsOf);

}  // namespace coa::enrich
