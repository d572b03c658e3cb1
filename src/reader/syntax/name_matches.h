#pragma once

#include <vector>

#include "reader/syntax/word_options.h"

namespace coa::reader {

// Tokens that spell one of the vocabulary's names, wholly or in part.
struct Match {
  int begin = 0;
  int end = 0;
  int name = 0;
  double cost = 0;
  Evidence evidence = Evidence::Name;
  bool isGeneric = true;
};

// Every match among the names of the tables. `common` tells which tokens may stand inside a name.
std::vector<Match> matchNames(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                              const std::vector<int>& tables, const std::vector<Leaf>& common);

}  // namespace coa::reader
