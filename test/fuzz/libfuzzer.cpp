// libFuzzer's entry points. COA_FUZZ_TARGET names the target, whose seeds are written to the last argument's directory.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <iostream>

#include "fuzz/mutator.h"
#include "fuzz/targets.h"

namespace {

const coa::fuzz::Target& chosenTarget() {
  static const char* const kName = std::getenv("COA_FUZZ_TARGET");
  const auto all = coa::fuzz::targets();
  const auto found = std::ranges::find(all, kName == nullptr ? "" : kName, &coa::fuzz::Target::name);
  if (found == all.end()) {
    std::cerr << "COA_FUZZ_TARGET must name a file of test/fuzz/seeds, less its ending\n";
    std::_Exit(2);
  }
  return *found;
}

const coa::fuzz::Mutator& chosenMutator() {
  static const coa::fuzz::Mutator kMutator(chosenTarget());
  return kMutator;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming,readability-non-const-parameter)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t maxSize);

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* count, char*** arguments) {
  int number = 0;
  for (const std::string& seed : chosenMutator().seeds()) {
    std::ofstream(std::string((*arguments)[*count - 1]) + "/seed-" + std::to_string(++number)) << seed;
  }
  return 0;
}

extern "C" [[gnu::visibility("default")]] std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                                                              std::size_t maxSize, unsigned seed) {
  std::mt19937 random(seed);
  if (random() % 3 == 0) {
    return LLVMFuzzerMutate(data, size, maxSize);
  }
  char* const text = reinterpret_cast<char*>(data);
  return chosenMutator().mutate({text, size}, random).copy(text, maxSize);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  coa::fuzz::run(chosenTarget(), {reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming,readability-non-const-parameter)
