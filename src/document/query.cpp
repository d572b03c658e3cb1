#include "document/query.h"

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "document/function_words.h"
#include "document/limits.h"
#include "document/postings.h"
#include "document/terms.h"
#include "text/unicode.h"

namespace coa::document {
namespace {

constexpr double kExtraBoost = 0.5;
constexpr double kSyllableBoost = 0.3;
constexpr double kPairBonus = 0.15;

// A function word in capitals is a name or a keyword, as in "dealer A" and "NOT NULL".
bool carriesMeaning(std::string_view text, const std::vector<Word>& words, std::size_t index) {
  const Word& word = words[index];
  if (!isFunctionWord(word.key)) {
    return true;
  }
  const std::string_view written = text.substr(word.begin, word.end - word.begin);
  const bool startsCompound = word.end < text.size() && text[word.end] != ' ' && index + 1 < words.size() &&
                              words[index + 1].begin <= word.end + 1;
  return !word.isSyllabic && (startsCompound || (text::toUpper(written) == written && written != "I" &&
                                                 (index > 0 || written.size() > 1) && text::toUpper(text) != text));
}

bool continuesCode(std::string_view text, const Word& before, const Word& word) {
  return before.end + 1 == word.begin && text[before.end] == '-' &&
         (before.key + word.key).find_first_of("0123456789") != std::string::npos;
}

}  // namespace

Query::Query(std::string_view text) {
  if (text::countCharacters(text) > limits::kSearchCharacters) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "the query is too long")
        .withDetail("The limit is " + std::to_string(limits::kSearchCharacters) + " characters.");
  }
  std::vector<Word> words = wordsOf(text);
  std::vector<bool> counts;
  counts.reserve(words.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    counts.push_back(carriesMeaning(text, words, i));
  }
  if (std::ranges::count(counts, true) == 0) {
    counts.flip();
  }

  // An ending may be the end of a noun after all, so the whole word still adds to the score.
  const std::vector<Term> asWritten = termsOf(text, words);
  for (Word& word : words) {
    word.key.resize(word.isSyllabic ? withoutEnding(word.key).size() : word.key.size());
  }
  std::size_t position = 0;
  std::size_t lastPosition = 0;
  std::size_t lastWord = 0;
  for (const Term& term : termsOf(text, words)) {
    position += term.isExtra ? 0 : 1;
    if (term.isExtra || !counts[term.word]) {
      continue;
    }
    const std::size_t token = add(term.token, 1);
    if (!words_.empty()) {
      pairs_.push_back({words_.back().tokens.back(), token, position - lastPosition});
    }
    if (words_.empty() || (term.word != lastWord && !continuesCode(text, words[lastWord], words[term.word]))) {
      words_.push_back({.isLight = isLightWord(words[term.word].key)});
    }
    words_.back().tokens.push_back(token);
    lastPosition = position;
    lastWord = term.word;
  }
  for (const Term& term : asWritten) {
    if (counts[term.word]) {
      add(term.token,
          words[term.word].isSyllabic && !text::isAscii(term.token.substr(0, 1)) ? kSyllableBoost : kExtraBoost);
    }
  }
}

std::size_t Query::add(const std::string& token, double boost) {
  const auto [place, isNew] = places_.try_emplace(token, tokens_.size());
  if (isNew) {
    tokens_.push_back(token);
    boosts_.push_back(boost);
    holders_.push_back(0);
  }
  return place->second;
}

bool Query::mayOccurIn(std::string_view text) const {
  std::string letters = folded(text);
  // Compounds and numbers lose these marks as tokens.
  std::erase_if(letters, [](char c) { return c == '-' || c == '_' || c == ',' || c == '\''; });
  return std::ranges::any_of(tokens_, [&](std::string_view token) {
    // A stem may differ from its word in the last two letters, and in more for "dying" and "lying".
    const std::size_t sure = !text::isAscii(token)   ? 3
                             : token.ends_with("ie") ? 1
                                                     : std::max<std::size_t>(token.size(), 4) - 2;
    return letters.find(token.substr(0, std::min(sure, token.find('.')))) != std::string::npos;
  });
}

Occurrences Query::find(std::string_view context, std::string_view text) const {
  std::vector<int> inContext(tokens_.size());
  for (const Term& term : termsOf(context)) {
    if (const auto place = places_.find(term.token); place != places_.end()) {
      ++inContext[place->second];
    }
  }
  std::vector<std::vector<std::size_t>> positions(tokens_.size());
  std::size_t position = 0;
  for (const Term& term : termsOf(text)) {
    position += term.isExtra ? 0 : 1;
    if (const auto place = places_.find(term.token); place != places_.end()) {
      positions[place->second].push_back(position);
    }
  }

  Occurrences found;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    found.weights.push_back(weightOf(static_cast<int>(positions[i].size()), inContext[i], text.size()));
  }
  for (const Pair& pair : pairs_) {
    const std::vector<std::size_t>& seconds = positions[pair.second];
    found.pairs.push_back(std::ranges::any_of(positions[pair.first], [&](std::size_t first) {
      const auto next = std::ranges::upper_bound(seconds, first);
      return next != seconds.end() && *next - first <= pair.distance + 1;
    }));
  }
  return found;
}

double Query::rarity(std::size_t token) const {
  const auto holders = static_cast<double>(std::max<std::int64_t>(holders_[token], 0));
  return std::log(1 + (std::max(static_cast<double>(passages_) - holders, 0.0) + 0.5) / (holders + 0.5));
}

double Query::importance(std::size_t token) const { return boosts_[token] * rarity(token); }

double Query::score(const Occurrences& found) const {
  double earned = 0;
  double possible = 0;
  for (std::size_t i = 0; i < tokens_.size(); ++i) {
    earned += importance(i) * found.weights[i] / kFullWeight;
    possible += holders_[i] > 0 ? importance(i) : 0;
  }
  for (std::size_t i = 0; i < pairs_.size(); ++i) {
    const Pair& pair = pairs_[i];
    const double bonus = kPairBonus * (rarity(pair.first) + rarity(pair.second)) / 2;
    earned += found.pairs[i] ? bonus : 0;
    possible += holders_[pair.first] > 0 && holders_[pair.second] > 0 ? bonus : 0;
  }
  return possible > 0 ? std::min(earned / possible, 1.0) : 0;
}

double Query::relevance(const Occurrences& found) const {
  // Among a handful of passages every known word is common, and one unknown word would outweigh them all.
  constexpr double kLeastWorth = 2;
  constexpr double kLightShare = 0.25;
  double earned = 0;
  double possible = 0;
  for (const SoughtWord& word : words_) {
    double worth = 0;
    double held = 0;
    for (const std::size_t token : word.tokens) {
      worth = std::max(worth, (kLeastWorth + rarity(token)) * (word.isLight ? kLightShare : 1));
      held += found.weights[token] > 0 ? 1 : 0;
    }
    earned += worth * held / static_cast<double>(word.tokens.size());
    possible += worth;
  }
  return possible > 0 ? earned / possible : 0;
}

}  // namespace coa::document
