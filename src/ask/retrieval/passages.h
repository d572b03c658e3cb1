#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "ask/answer.h"
#include "llm/json.h"

// Judging and citing passages.
namespace coa::ask {

std::set<std::string> stemsIn(std::string_view text);
// Less the words that only serve its grammar.
std::set<std::string> stemsSought(std::string_view text);

// These two look in its text, its headings and its document's name.
bool holdsName(const Citation& passage, std::string_view name);
bool holdsSomeOf(const Citation& passage, std::string_view words);

// The words of a text with a digit after a letter or hyphen, such as L-2231 and BX12, but not "2nd" or "30-day".
std::vector<std::string> codesIn(std::string_view text);
// Those that a search goes by, less the light ones and those of the names. A space follows each.
std::string weightyWordsOf(std::string_view text, const std::vector<std::string>& names);

// From 0 to 1, by its words or by its meaning.
double evidenceOf(const Citation& passage);
inline constexpr double kLeastEvidence = 0.5;
// The more passages there are, the likelier it is that one has half of a question's words by chance.
double leastRelevanceAmong(double passages);

// As a model is shown it. `id` is what it cites it by.
llm::Json passageData(const Citation& passage, std::size_t id);

// A text that cites passages as [1] or [1, 2].
struct CitedText {
  std::string text;
  std::vector<Citation> citations;
};

// Keeps the passages that it cites, and numbers them anew from 1. Throws base::Error if it cites one that is not there.
CitedText checkCitations(std::string_view text, const std::vector<Citation>& passages);

}  // namespace coa::ask
