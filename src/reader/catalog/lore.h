#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "reader/language/language.h"

namespace coa::reader {

// Each word is folded and singular.
using Words = std::vector<std::string>;
using WordSet = std::unordered_set<std::string>;

Words wordsOf(std::string_view phrase);
// Without spaces, so that "post code" is "postcode".
std::string glued(const Words& words);
std::string stemOf(const std::string& word, const Language& language = *languages().front());
// "shipped", "paid"
bool isPastForm(const std::string& word);
// "shipping"
bool isOngoingForm(const std::string& word);
bool hasWord(const Words& words, std::string_view word);
bool hasAnyOf(const Words& words, const WordSet& set);

struct StoredAlias {
  std::string stored;
  std::string_view notion;
};

struct UnitOfMeasure {
  std::string_view dimension;
  double size = 1;
};

// The lore of all languages together, since a question in one may be about tables named in another.
struct CommonLore {
  WordSet dictionary;
  std::unordered_map<std::string, Words> abbreviations;
  // These three are keyed by glued words, and translations by their stem as well.
  std::unordered_map<std::string, std::vector<Words>> synonyms;
  std::unordered_map<std::string, std::vector<Words>> translations;
  std::unordered_map<std::string, std::vector<StoredAlias>> aliases;
  std::unordered_map<std::string, Words> events;       // From the stem of a verb to the nouns for what it does.
  std::unordered_map<std::string, Words> shortForms;   // From the stem of a word to what names may have for it.
  std::unordered_map<std::string, std::string> roots;  // From one form of a word to the stem that all its forms share.
  WordSet connectives, tableEndings, columnEndings, generic, identifiers, names, counts, additive;
  WordSet years, times, ownTimes, sideTimes, flags, states, people, births, intensive, extremes, starts, ends;
  std::vector<std::string> spans;
  WordSet pastEndings, pastForms, ongoingEndings, denials, commands;
  WordSet inForce, givenBack, perUnit, totals, ownNumbers, spentUnits, logEndings, deadlines, beginnings, personalNames;
  WordSet goods, pieces;
  // Notions, as fitOf takes them.
  std::string takings, ranks, ratings, amounts, quantities, listed, prices, unitPrices, money, durations;
  std::unordered_map<std::string, int> twins;  // Words with one number say the same twice in one name.
  std::unordered_map<std::string, double> scales;
  std::vector<std::string> nameParts;
  std::map<std::string, std::string> truths;
  std::unordered_map<std::string, UnitOfMeasure> units;
};

const CommonLore& lore();

}  // namespace coa::reader
