#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ask/stand_in/lexicon.h"

namespace coa::ask {

// Words of the question that lead to a metric.
struct Mention {
  std::string words;
  std::vector<const MetricSense*> choices;  // At least one, each of a different metric.
  std::string misfit;                       // A word that goes with it, and would change what it means.

  const metric::Definition& metric() const { return *choices[0]->metric; }
};

// How a question was understood. Every word is a mention, a function word in its proper place, or a leftover.
struct Reading {
  const Language* language = nullptr;
  std::vector<Mention> mentions;
  std::vector<std::string> leftovers;
  std::string likelyName;    // The leftovers with their modifiers, which a mistyped name may well include.
  bool unconnected = false;  // Two mentions have no conjunction between them.
  bool empty = false;
};

Reading read(std::string_view question, const Lexicon& lexicon);

}  // namespace coa::ask
