#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace coa::text {

// The known names that `name` may be a slip for, best first. Case and underscores do not count, and a name that
// contains the other is near. When none is near, the closest two. Pass local names: only their starts are compared.
std::vector<std::string> nearestNames(std::string_view name, const std::vector<std::string>& known,
                                      std::size_t most = 3);

}  // namespace coa::text
