#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ask/languages/action_words.h"

namespace coa::ask {

using WordList = std::vector<std::string>;

// Of a list of ActionWords.
WordList entriesOf(std::string_view list);
// The words of a name, in lower case.
WordList phraseOf(std::string_view name);
bool isAmong(const std::string& word, const WordList& list);
// Whether the key is the stem, bare or with one of the endings.
bool hasStem(const std::string& key, const std::string& stem, const WordList& endings);

struct SpokenWord {
  std::string text;
  std::string key;  // Empty in quotes, where a word is only ever a value.
  bool endsClause = false;
  bool used = false;
};

// A request less its courtesies. The verb, the arguments and the targets use up its words in turn.
class RequestWords {
 public:
  RequestWords(std::string_view sentence, const ActionWords& language);

  const ActionWords& language() const { return language_; }
  const WordList& particles() const { return particles_; }
  const WordList& fillers() const { return fillers_; }
  // Whether it has a question mark, and no courtesy came before that.
  bool isAsked() const { return isAsked_; }

  const std::vector<SpokenWord>& all() const { return words_; }
  std::size_t size() const { return words_.size(); }
  const SpokenWord& operator[](std::size_t place) const { return words_[place]; }
  void use(std::size_t first, std::size_t count);

  // Whether the unused words from `first` on are the phrase. Its last word may have a plural or a particle.
  bool isAt(std::size_t first, const WordList& phrase) const;
  // Whether the word before is unused, and in the list.
  bool follows(std::size_t place, std::string_view marks) const;
  std::string withoutParticle(const SpokenWord& word) const;
  std::string joined(std::size_t first, std::size_t end) const;
  // What the language calls a name of one English word.
  std::vector<WordList> equivalentsOf(const WordList& name) const;

 private:
  void dropCourtesies();

  const ActionWords& language_;
  std::vector<SpokenWord> words_;
  bool isAsked_;
  WordList particles_;
  WordList fillers_;
};

}  // namespace coa::ask
