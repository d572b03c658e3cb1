#include "reader/syntax/unknown_words.h"

#include <algorithm>
#include <map>

namespace coa::reader {
namespace {

// Whether one slip of the keys, past the first letter, makes one word of the other.
bool isSlipOf(std::string_view typed, std::string_view word) {
  const std::size_t same = std::ranges::mismatch(typed, word).in1 - typed.begin();
  if (same == 0 || typed == word) {
    return false;
  }
  const auto from = [](std::string_view text, std::size_t at) { return text.substr(std::min(at, text.size())); };
  const bool isDoubled = from(typed, same + 1) == from(word, same) && typed[same] == typed[same - 1];
  const bool isSwapped = typed.size() == word.size() && same + 1 < typed.size() && typed[same] == word[same + 1] &&
                         typed[same + 1] == word[same] && from(typed, same + 2) == from(word, same + 2);
  // A short word with one letter more, less or other is likely another word.
  const bool isEdited = from(typed, same + 1) == from(word, same) || from(typed, same) == from(word, same + 1) ||
                        (word.size() >= 7 && from(typed, same + 1) == from(word, same + 1));
  return isDoubled || (isSwapped && word.size() >= 4) || (isEdited && word.size() >= 5);
}

}  // namespace

std::vector<std::pair<int, int>> unknownSpans(const Question& question, const std::vector<Leaf>& leaves) {
  std::vector<bool> isKnown(question.size());
  for (const Leaf& leaf : leaves) {
    if (leaf.evidence != Evidence::None) {
      std::fill(isKnown.begin() + leaf.begin, isKnown.begin() + leaf.end, true);
    }
  }
  // The rest of a word that is not known is part of it, up to a particle.
  for (int at = 1; at < question.size(); ++at) {
    const auto isParticle = [&](const Leaf& leaf) {
      return leaf.begin == at && (leaf.symbol == symbol::Skip || leaf.meaning.words.sense.has(Breakdown));
    };
    if (!isKnown[at - 1] && question.tokens[at].continuesWord && std::ranges::none_of(leaves, isParticle)) {
      isKnown[at] = false;
    }
  }
  std::vector<std::pair<int, int>> spans;
  for (int at = 0; at < question.size(); ++at) {
    if (isKnown[at]) {
      continue;
    }
    int begin = at;
    while (question.tokens[begin].continuesWord) {
      --begin;
    }
    const Token& token = question.tokens[at];
    const bool continuesName = !spans.empty() && spans.back().second == at &&
                               (token.quote >= 0 || token.isSymbol || question.tokens[at - 1].isSymbol ||
                                (token.isCapitalised && question.tokens[at - 1].isCapitalised));
    if (!spans.empty() && (spans.back().second > begin || continuesName)) {
      spans.back().second = at + 1;
    } else {
      spans.emplace_back(begin, at + 1);
    }
  }
  return spans;
}

// Only a word that means nothing as it stands is taken for a slip, and only when it is near just one other.
bool correctSlips(Question& question, const std::vector<Leaf>& leaves, const Vocabulary& vocabulary) {
  const Grammar& grammar = grammarOf(*question.language);
  bool corrected = false;
  for (const auto& [at, end] : unknownSpans(question, leaves)) {
    const Token& token = question.tokens[at];
    if (end != at + 1 || token.quote >= 0 || token.isSyllable || token.isDigits ||
        lore().dictionary.contains(token.key) || grammar.verb(token.stem) != nullptr) {
      continue;
    }
    std::map<std::string, std::string> near;
    const auto consider = [&](const std::string& word) {
      if (isSlipOf(token.key, word) || isSlipOf(token.folded, word) || isSlipOf(token.folded, word + "s")) {
        near.try_emplace(stemOf(word), word);
      }
    };
    std::ranges::for_each(vocabulary.startingAs(token.key), [&](int word) { consider(vocabulary.word(word)); });
    for (const auto& [word, meanings] : grammar.words()) {
      if (word.size() > 5 && !token.isCapitalised) {
        consider(word);
      }
    }
    if (near.size() == 1) {
      question.correct(at, near.begin()->second);
      corrected = true;
    }
  }
  return corrected;
}

}  // namespace coa::reader
