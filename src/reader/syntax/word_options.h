#pragma once

#include <set>
#include <vector>

#include "reader/catalog/vocabulary.h"
#include "reader/syntax/question.h"

namespace coa::reader {

// Words of the catalog that some tokens may stand for.
struct WordOption {
  int end = 0;
  std::vector<int> words;
  double cost = 0;
  Evidence evidence = Evidence::Name;
};

// By first token.
using WordOptions = std::vector<std::vector<WordOption>>;

WordOptions wordOptions(const Question& question, const Vocabulary& vocabulary);

// The tables that the question may be about: all of a small catalog, and else those it points to and their neighbours.
std::vector<int> tablesInScope(const WordOptions& options, const Vocabulary& vocabulary, const std::set<int>& given);

}  // namespace coa::reader
