#pragma once

#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "fuzz/targets.h"

namespace coa::fuzz {

// Changes text a word at a time, which gets deeper into a grammar than changing bytes does.
class Mutator {
 public:
  explicit Mutator(const Target& target);

  const std::vector<std::string>& seeds() const { return seeds_; }
  std::string mutate(std::string_view text, std::mt19937& random) const;

 private:
  std::vector<std::string> seeds_;
  std::vector<std::string> words_;
};

}  // namespace coa::fuzz
