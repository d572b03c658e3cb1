#pragma once

#include <string_view>

namespace coa::ask {

// How requests are worded in one language. A list is separated by "|", and {0} and {1} are arguments.
struct ActionWords {
  bool verbComesFirst;
  std::string_view courtesies;   // Phrases before or after the request.
  std::string_view carriers;     // Verbs that only carry the action's own word, as in "put on hold".
  std::string_view fillers;      // Words between the parts.
  std::string_view joiners;      // Between targets.
  std::string_view pointers;     // They mean the rows that are selected.
  std::string_view stateMarks;   // Before the state that the action leads to, as in "mark it as closed".
  std::string_view nounMarks;    // After the action's word they make it a noun, as in "credit of Ann".
  std::string_view numberMarks;  // Before a number that is an argument, as in "raise it by 5".
  std::string_view verbEndings;  // Those of a request.
  std::string_view particles;    // On a noun.
  std::string_view equivalents;  // "name=word": another word for one in the name of an action or a parameter.

  std::string_view candidate;  // What would be proposed.
  std::string_view rationale;
  std::string_view notFound;      // The class, the name.
  std::string_view needsTarget;   // The action, the class.
  std::string_view badArguments;  // The action, what is wrong.
};

const ActionWords& actionWordsFor(std::string_view question);

}  // namespace coa::ask
