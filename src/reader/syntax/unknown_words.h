#pragma once

#include <utility>
#include <vector>

#include "reader/catalog/vocabulary.h"
#include "reader/syntax/question.h"

namespace coa::reader {

// The spans that no leaf accounts for.
std::vector<std::pair<int, int>> unknownSpans(const Question& question, const std::vector<Leaf>& leaves);

// False when it changed no word. Otherwise the leaves are out of date.
bool correctSlips(Question& question, const std::vector<Leaf>& leaves, const Vocabulary& vocabulary);

}  // namespace coa::reader
