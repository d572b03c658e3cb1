#include "ask/marked_text.h"

#include <algorithm>
#include <map>

#include "ask/prose.h"

namespace coa::ask {
namespace {

struct ListedPhrase {
  std::vector<std::string> units;
  bool takesEnding = false;
};

// By their first unit.
const std::multimap<std::string, ListedPhrase>& listedPhrases(std::string_view list) {
  static std::map<std::string_view, std::multimap<std::string, ListedPhrase>> known;
  if (const auto found = known.find(list); found != known.end()) {
    return found->second;
  }
  std::multimap<std::string, ListedPhrase> phrases;
  for (const std::string_view written : reader::partsOf(list)) {
    ListedPhrase phrase{.takesEnding = written.ends_with('*')};
    for (const reader::Token& token : reader::Question(written.substr(0, written.find('*'))).tokens) {
      phrase.units.push_back(token.folded);
    }
    phrases.emplace(phrase.units[0], phrase);
  }
  return known[list] = std::move(phrases);
}

}  // namespace

bool MarkedText::isFree(Stretch stretch) const {
  for (int at = stretch.begin; at < stretch.end; ++at) {
    if (at >= size() || taken_[at] || question_.tokens[at].quote >= 0) {
      return false;
    }
  }
  return true;
}

void MarkedText::take(Stretch stretch) {
  std::fill(taken_.begin() + stretch.begin, taken_.begin() + stretch.end, true);
}

bool MarkedText::takeName(std::string_view name) {
  const std::vector<text::Unit> units = text::splitPhrase(name).units;
  const int length = static_cast<int>(units.size());
  bool isFound = false;
  for (int begin = 0; length > 0 && begin + length <= size(); ++begin) {
    if (std::ranges::equal(units, std::span(question_.phrase.units).subspan(begin, length), {}, &text::Unit::key,
                           &text::Unit::key)) {
      take({begin, begin + length});
      isFound = true;
    }
  }
  return isFound;
}

// Words are told apart by spaces, or by what was taken from between them.
std::optional<Stretch> MarkedText::startingAt(int begin, std::string_view phrases) const {
  const std::vector<reader::Token>& tokens = question_.tokens;
  const auto goesOn = [&](int at) { return at < size() && tokens[at].continuesWord && !taken_[at] && !taken_[at - 1]; };
  if (begin >= size() || (begin > 0 && goesOn(begin))) {
    return std::nullopt;
  }
  int longest = begin;
  for (auto [entry, last] = listedPhrases(phrases).equal_range(tokens[begin].folded); entry != last; ++entry) {
    const ListedPhrase& phrase = entry->second;
    int end = begin + static_cast<int>(phrase.units.size());
    if (!isFree({begin, end}) || !std::ranges::equal(phrase.units, std::span(tokens).subspan(begin, end - begin), {},
                                                     {}, &reader::Token::folded)) {
      continue;
    }
    while (phrase.takesEnding && goesOn(end)) {
      ++end;
    }
    longest = goesOn(end) ? longest : std::max(longest, end);
  }
  return longest > begin ? std::optional(Stretch{begin, longest}) : std::nullopt;
}

std::optional<Stretch> MarkedText::endingAt(int end, std::string_view phrases) const {
  constexpr int kLongestPhrase = 8;
  for (int begin = std::max(0, end - kLongestPhrase); begin < end; ++begin) {
    if (const std::optional<Stretch> found = startingAt(begin, phrases); found && found->end == end) {
      return found;
    }
  }
  return std::nullopt;
}

std::vector<Stretch> MarkedText::all(std::string_view phrases) const {
  std::vector<Stretch> found;
  for (int at = 0; at < size();) {
    const std::optional<Stretch> next = startingAt(at, phrases);
    at = next ? found.emplace_back(*next).end : at + 1;
  }
  return found;
}

Stretch MarkedText::widen(Stretch stretch, std::string_view phrases) {
  take(stretch);
  while (const std::optional<Stretch> before = endingAt(stretch.begin, phrases)) {
    take(*before);
    stretch.begin = before->begin;
  }
  while (const std::optional<Stretch> after = startingAt(stretch.end, phrases)) {
    take(*after);
    stretch.end = after->end;
  }
  return stretch;
}

std::string MarkedText::rest() const {
  std::string text = question_.phrase.text;
  for (int at = 0; at < size(); ++at) {
    if (const text::Unit& unit = question_.phrase.units[at]; taken_[at]) {
      const std::size_t end = at + 1 < size() && taken_[at + 1] ? question_.phrase.units[at + 1].begin : unit.end;
      text.replace(unit.begin, end - unit.begin, end - unit.begin, ' ');
    }
  }
  return clipped(text, text.size());
}

std::vector<std::string> MarkedText::takenWords() const {
  std::vector<std::string> runs;
  for (int begin = 0, end = 0; begin < size(); begin = end + 1) {
    end = static_cast<int>(std::find(taken_.begin() + begin, taken_.end(), false) - taken_.begin());
    if (end > begin) {
      runs.emplace_back(question_.textOf(begin, end));
    }
  }
  return runs;
}

bool MarkedText::hasOnly(std::string_view phrases, int end) const {
  for (int at = 0; at < end;) {
    const std::optional<Stretch> listed = startingAt(at, phrases);
    if (!listed && !taken_[at] && !question_.tokens[at].isSymbol) {
      return false;
    }
    at = listed ? listed->end : at + 1;
  }
  return true;
}

}  // namespace coa::ask
