#pragma once

#include "ask/languages/action_words.h"
#include "ask/languages/change_words.h"
#include "ask/languages/phrasebook.h"

namespace coa::ask {

// All that the routes beside the reader need of a language. Each has its own file.
struct LanguageWords {
  Phrasebook phrases;
  ActionWords action;
  ChangeWords change;
};

const LanguageWords& englishWords();
const LanguageWords& koreanWords();

}  // namespace coa::ask
