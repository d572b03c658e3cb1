#pragma once

#include <vector>

#include "reader/syntax/question.h"

namespace coa::reader {

// Drops, adds and prices the meanings of words by what else the question has, before it is parsed.
void weighByNeighbours(const Question& question, std::vector<Leaf>& leaves);

}  // namespace coa::reader
