#pragma once

#include <vector>

#include "reader/syntax/question.h"

namespace coa::reader {

struct Parse {
  int symbol = 0;  // Question or FollowUp.
  FramePtr frame;
  Price price;
  std::vector<int> leaves;
};

struct Parses {
  std::vector<Parse> all;
  double bound = kNever;  // None that costs less is missing.
  bool gaveUp = false;    // At limits::kPhrases.
};

// Every way, within a beam, to make one phrase of all the tokens, that costs at most `slack` more than the cheapest
// words do.
Parses parse(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves,
             double slack = kNever);
// The phrases of one symbol, wherever they stand. Of those with one span, the cheapest comes first.
std::vector<Leaf> phrasesOf(int symbol, const Grammar& grammar, const Context& context, int tokens,
                            const std::vector<Leaf>& leaves);

}  // namespace coa::reader
