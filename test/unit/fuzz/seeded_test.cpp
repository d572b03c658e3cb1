#include <gtest/gtest.h>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"

namespace coa::fuzz {
namespace {

class SeededFuzzing : public testing::TestWithParam<Target> {};

TEST_P(SeededFuzzing, MostSeedsAreAccepted) {
  const Mutator mutator(GetParam());
  std::string refused;
  std::size_t accepted = 0;
  for (const std::string& seed : mutator.seeds()) {
    if (run(GetParam(), seed)) {
      ++accepted;
    } else {
      refused += seed + "\n\n";
    }
  }
  EXPECT_GT(accepted, mutator.seeds().size() * 3 / 4) << refused;
}

TEST_P(SeededFuzzing, MutantsAreAcceptedOrRefusedCleanly) {
  const Mutator mutator(GetParam());
  std::mt19937 random(7);
  for (std::size_t round = 0; round < 1000; ++round) {
    const std::string mutant = mutator.mutate(mutator.seeds()[round % mutator.seeds().size()], random);
    EXPECT_NO_THROW(run(GetParam(), mutant)) << mutant;
  }
}

INSTANTIATE_TEST_SUITE_P(Parsers, SeededFuzzing, testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace coa::fuzz
