#pragma once

#include <vector>

#include "ask/stand_in/lexicon.h"

namespace coa::ask {

// A run of units: a name, a function word, or neither and so left over.
struct Piece {
  std::size_t first = 0;
  std::size_t last = 0;
  const std::vector<MetricSense>* senses = nullptr;
  const WordSense* word = nullptr;
  bool followsName = false;  // With no conjunction between.

  bool isLeftover() const { return senses == nullptr && word == nullptr; }
  bool has(Role role) const { return word != nullptr && word->role == role; }
};

// Cuts the whole question into pieces, by the grammar
//
//   question := clause (conjunction clause)*
//   clause   := word-before* name (word-after | particle)*
//
// Of all ways, it takes the one that leaves over least, and then the one with the longest names.
std::vector<Piece> segment(const text::Phrase& question, const Lexicon& lexicon);

}  // namespace coa::ask
