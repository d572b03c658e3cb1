#pragma once

#include <algorithm>
#include <functional>
#include <vector>

namespace coa::metric {

// Keeps those that pass, if any do.
template <class Candidate, class Test>
void prefer(std::vector<Candidate>& candidates, const Test& test) {
  if (std::ranges::any_of(candidates, test)) {
    std::erase_if(candidates, std::not_fn(test));
  }
}

}  // namespace coa::metric
