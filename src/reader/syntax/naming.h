#pragma once

#include <set>
#include <vector>

#include "reader/syntax/word_options.h"

// Finds the catalog's names in a question.
namespace coa::reader {

// `common` tells which tokens may stand inside a name. The tables that the question surely touches go to `mentioned`.
std::vector<Leaf> nameLeaves(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                             const std::vector<int>& tables, const std::vector<Leaf>& common, std::set<int>& mentioned);

}  // namespace coa::reader
