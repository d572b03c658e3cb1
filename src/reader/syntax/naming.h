#pragma once

#include <set>
#include <vector>

#include "reader/catalog/vocabulary.h"
#include "reader/syntax/question.h"

// Finds the catalog's names in a question.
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

// `common` tells which tokens may stand inside a name. The tables that the question surely touches go to `mentioned`.
std::vector<Leaf> nameLeaves(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                             const std::vector<int>& tables, const std::vector<Leaf>& common, std::set<int>& mentioned);

std::string targetOf(const Model& model, int column);
Frame valueFrame(const Model& model, int column, const std::vector<std::string>& stored);

}  // namespace coa::reader
