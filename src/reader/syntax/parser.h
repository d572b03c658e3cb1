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
  bool gaveUp = false;  // At limits::kPhrases.
};

// Every way, within a beam, to make one phrase of all the tokens.
Parses parse(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves);
// The phrases of one symbol, wherever they stand. Of those with one span, the cheapest comes first.
std::vector<Leaf> phrasesOf(int symbol, const Grammar& grammar, const Context& context, int tokens,
                            const std::vector<Leaf>& leaves);

}  // namespace coa::reader
