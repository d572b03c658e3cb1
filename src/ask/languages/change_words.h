#pragma once

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "reader/language/language.h"

// All that is particular to a language in a question about a change, and in its answer.
namespace coa::ask {

struct LagWords {
  reader::Grain grain;          // None: the length of the later period.
  std::string_view standalone;  // "year over year"
  std::string_view marked;      // "the previous year", after "compared to".
};

// Each list is separated by "|". A final "*" takes the rest of the word.
struct ChangeWords {
  std::string_view code;
  const char* script;
  std::string_view filler;   // The reader passes over it.
  bool marksFollow = false;  // A mark such as "than" comes after its period, and "which" after the verb.

  std::string_view why;
  std::string_view whyNot;
  std::string_view drivers;       // "drove"
  std::string_view which;         // Opens the dimension of "which dealer drove",
  std::string_view anyDimension;  // unless it is one of these.
  std::string_view topicMarks;    // May end that dimension.
  std::string_view byDimension;   // The subject {0} and the dimension {1}, for the reader.
  std::string_view auxiliaries;   // Beside any of the above.

  std::string_view up;
  std::string_view down;
  std::string_view either;
  std::string_view weakUp;  // Count only where none of those is found.
  std::string_view weakDown;
  std::string_view ofChange;  // Between "the rise" and what rose.
  std::string_view around;    // Beside the word for the change: "has been", "sharply".
  std::string_view negations;
  std::string_view percent;
  std::string_view aroundAmount;  // "by about"
  std::string_view idle;          // Anywhere.
  std::string_view articles;      // May stand before "rise" as a noun.
  std::string_view pronouns;      // For the subject of the question before.
  std::string_view followUps;     // They open one.

  std::string_view than;
  std::string_view since;
  std::string_view from;
  std::string_view to;
  std::string_view during;  // Between a mark and its period.
  std::vector<LagWords> lags;

  std::map<std::string_view, std::string_view> sentences;

  std::string say(std::string_view key, std::initializer_list<std::string_view> arguments = {}) const {
    return reader::fill(sentences.at(key), arguments);
  }
};

const ChangeWords& changeWordsFor(const reader::Language& language);

}  // namespace coa::ask
