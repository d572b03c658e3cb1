#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reader/syntax/question.h"

namespace coa::ask {

// Tokens, half open.
struct Stretch {
  int begin = 0;
  int end = 0;
};

// A question from which phrases are taken until only its subject is left. A list of phrases is separated by "|", and
// must last as long as the program. A final "*" takes the rest of the word. Quoted words are never matched.
class MarkedText {
 public:
  explicit MarkedText(std::string_view text) : question_(text), taken_(question_.tokens.size()) {}

  const reader::Question& question() const { return question_; }
  int size() const { return question_.size(); }
  bool isFree(Stretch stretch) const;
  void take(Stretch stretch);
  // Wherever it stands, in the singular or the plural. Says whether it did.
  bool takeName(std::string_view name);

  // Each gives the longest phrase that fits, of tokens that are not taken.
  std::optional<Stretch> startingAt(int begin, std::string_view phrases) const;
  std::optional<Stretch> endingAt(int end, std::string_view phrases) const;
  std::vector<Stretch> all(std::string_view phrases) const;

  // Takes the phrases on both sides, for as long as there are any, and gives the stretch with them.
  Stretch widen(Stretch stretch, std::string_view phrases);

  // The text without what was taken, and the runs of what was.
  std::string rest() const;
  std::vector<std::string> takenWords() const;
  // Whether nothing is left but symbols and these phrases.
  bool hasOnly(std::string_view phrases, int end) const;

 private:
  reader::Question question_;
  std::vector<bool> taken_;
};

}  // namespace coa::ask
