#include "ask/languages/languages.h"

#include "text/split.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::ask {
namespace {

// By which script has more words. One with a capital may be a name in either language, and does not count.
const LanguageWords& languageWordsFor(std::string_view question) {
  std::size_t korean = 0;
  std::size_t english = 0;
  for (const std::string_view word : text::split(question, " ")) {
    if (text::usesScript(word, koreanWords().phrases.script)) {
      ++korean;
    } else if (text::toLower(word) == word && text::usesScript(word, englishWords().phrases.script)) {
      ++english;
    }
  }
  return korean > 0 && korean >= english ? koreanWords() : englishWords();
}

}  // namespace

const Phrasebook& phrasebookFor(std::string_view question) { return languageWordsFor(question).phrases; }

const ActionWords& actionWordsFor(std::string_view question) { return languageWordsFor(question).action; }

const ChangeWords& changeWordsFor(const reader::Language& language) {
  return (language.code == koreanWords().change.code ? koreanWords() : englishWords()).change;
}

}  // namespace coa::ask
