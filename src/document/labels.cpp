#include "document/labels.h"

#include <algorithm>

#include "document/function_words.h"
#include "document/terms.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::document {
namespace {

// A word, or one syllable of a run.
struct LabelUnit {
  std::string key;
  std::size_t begin = 0;
  std::size_t end = 0;
  bool isSyllable = false;
  bool mayStart = true;
  bool mayEnd = true;
};

bool hasDigit(std::string_view text) { return text.find_first_of("0123456789") != std::string_view::npos; }

std::vector<LabelUnit> labelUnitsOf(std::string_view text, bool inSingular) {
  std::vector<LabelUnit> units;
  for (Word& word : wordsOf(text)) {
    // "L-2231" is not in "L-2231-B".
    const bool continuesCode = !units.empty() && units.back().end + 1 == word.begin && text[word.begin - 1] == '-' &&
                               !word.isSyllabic && hasDigit(units.back().key + word.key);
    if (continuesCode) {
      units.back().mayEnd = false;
    }
    if (!word.isSyllabic) {
      const std::size_t possessive = word.key.ends_with("'s") ? 2 : 0;
      word.key.resize(word.key.size() - possessive);
      std::ranges::replace(word.key, '_', ' ');
      const std::size_t last = word.key.rfind(' ') + 1;
      units.push_back({inSingular ? word.key.substr(0, last) + text::singular(word.key.substr(last)) : word.key,
                       word.begin, word.end, false, !continuesCode});
      continue;
    }
    // Korean parts its words by spaces, and Chinese and Japanese do not.
    const bool isKorean = word.key >= "가" && word.key < "힤";
    const bool sameLength = word.key.size() == word.end - word.begin;
    std::size_t at = 0;
    for (const std::string_view syllable : charactersOf(word.key)) {
      const std::size_t end = at + syllable.size();
      const bool mayEnd = !isKorean || end == word.key.size() || isParticle(std::string_view(word.key).substr(end));
      units.push_back({std::string(syllable), sameLength ? word.begin + at : word.begin,
                       sameLength ? word.begin + end : word.end, true, !isKorean || at == 0, mayEnd});
      at = end;
    }
  }
  return units;
}

void extendKey(std::string& key, const std::vector<LabelUnit>& units, std::size_t next) {
  if (!key.empty() && !units[next].isSyllable && !units[next - 1].isSyllable &&
      hasDigit(key.substr(key.size() - 1)) == hasDigit(units[next].key.substr(0, 1))) {
    key += ' ';
  }
  key += units[next].key;
}

bool mayJoin(std::string_view text, const LabelUnit& left, const LabelUnit& right) {
  const std::string_view gap = text.substr(left.end, right.begin - std::min(left.end, right.begin));
  return gap.size() <= 4 && gap.find('|') == std::string_view::npos && gap.find("\n\n") == std::string_view::npos;
}

// Whether the words of a match are parted by a sentence's punctuation, which the label lacks.
bool crossesPunctuation(std::string_view match, std::string_view label) {
  return match.find_first_of(".,;:!?()") != std::string_view::npos &&
         label.find_first_of(".,;:!?()") == std::string_view::npos;
}

bool lostItsCapital(std::string_view match, std::string_view label) {
  return text::isAsciiLower(match[0]) && match[0] != label[0] && std::ranges::all_of(label, text::isAsciiLetter);
}

}  // namespace

LabelFinder::LabelFinder(std::vector<std::string> labels, bool areProperNames)
    : labels_(std::move(labels)), areProperNames_(areProperNames) {
  constexpr std::size_t kLongestLabel = 200;
  for (std::size_t label = 0; label < labels_.size(); ++label) {
    const std::vector<LabelUnit> units =
        labelUnitsOf(labels_[label].size() <= kLongestLabel ? labels_[label] : "", !areProperNames);
    std::string key;
    for (std::size_t i = 0; i < units.size(); ++i) {
      extendKey(key, units, i);
      byKey_.try_emplace(key);
    }
    // Any text is full of numbers, initials and "the".
    const bool isTelling = key.size() > 2 && (units.size() > 1 || !units[0].isSyllable) && !isFunctionWord(key) &&
                           key.find_first_not_of("0123456789., ") != std::string::npos;
    if (isTelling) {
      byKey_[key].push_back(label);
    }
  }
}

std::vector<LabelMatch> LabelFinder::findIn(std::string_view text) const {
  const std::vector<LabelUnit> units = labelUnitsOf(text, !areProperNames_);
  std::vector<LabelMatch> matches;
  std::set<std::size_t> found;
  for (std::size_t first = 0; first < units.size(); ++first) {
    std::string key;
    for (std::size_t last = first; units[first].mayStart && last < units.size(); ++last) {
      extendKey(key, units, last);
      const auto entry = byKey_.find(key);
      if ((entry == byKey_.end() && last > first) || (last > first && !mayJoin(text, units[last - 1], units[last]))) {
        break;
      }
      if (entry == byKey_.end() || !units[last].mayEnd) {
        continue;
      }
      const std::string_view match = text.substr(units[first].begin, units[last].end - units[first].begin);
      for (const std::size_t label : entry->second) {
        if (!crossesPunctuation(match, labels_[label]) && !(areProperNames_ && lostItsCapital(match, labels_[label])) &&
            found.insert(label).second) {
          const std::size_t start = text::countCharacters(text.substr(0, units[first].begin));
          matches.push_back({label, start, start + text::countCharacters(match)});
        }
      }
    }
  }
  return matches;
}

std::string labelKey(std::string_view name) {
  const std::vector<LabelUnit> units = labelUnitsOf(name, true);
  std::string key;
  for (std::size_t i = 0; i < units.size(); ++i) {
    extendKey(key, units, i);
  }
  return key;
}

void addLabelCandidates(std::string_view text, std::set<std::string>& candidates) {
  constexpr int kMostWords = 5;
  const std::vector<LabelUnit> units = labelUnitsOf(text, false);
  for (std::size_t first = 0; first < units.size(); ++first) {
    int words = 0;
    const bool isLowerCase = text::isAsciiLower(text[units[first].begin]);
    for (std::size_t last = first; units[first].mayStart && last < units.size() && words < kMostWords; ++last) {
      if (last > first && !mayJoin(text, units[last - 1], units[last])) {
        break;
      }
      const std::string_view span = text.substr(units[first].begin, units[last].end - units[first].begin);
      if (units[last].mayEnd && (!isLowerCase || (hasDigit(span) && span.find(' ') == std::string_view::npos))) {
        candidates.emplace(span);
      }
      words += units[last].mayEnd ? 1 : 0;
    }
  }
}

}  // namespace coa::document
