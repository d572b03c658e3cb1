#pragma once

#include <string>
#include <vector>

#include "ask/verified/saved_question.h"

namespace coa::ask {

// A saved question with the words that stand in each of its slots.
struct Alignment {
  const SavedQuestion* saved = nullptr;
  std::vector<std::string> words;

  std::size_t changes() const;
};

// The ways in which a question is the saved one, but for its slots. Text in a slot is not looked up yet.
std::vector<Alignment> align(const Tokens& question, const SavedQuestion& saved);

// The ways in which a follow-up such as "and in Peru?" puts one other value into an earlier question.
std::vector<Alignment> followUp(const Tokens& question, const Alignment& earlier, std::string_view followUpWords);

}  // namespace coa::ask
