#include "reader/syntax/name_matches.h"

#include <algorithm>
#include <bit>

#include "base/cancellation.h"

namespace coa::reader {
namespace {

class NameFinder {
 public:
  NameFinder(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
             const std::vector<Leaf>& common)
      : question_(question),
        options_(options),
        vocabulary_(vocabulary),
        fillers_(question.size()),
        joiners_(question.size()),
        breakdowns_(question.size()) {
    const int joiner = grammarOf(*question.language).find("And");
    for (const Leaf& leaf : common) {
      joiners_[leaf.begin] = joiners_[leaf.begin] || leaf.symbol == joiner;
      breakdowns_[leaf.begin] =
          breakdowns_[leaf.begin] || (leaf.end == leaf.begin + 1 && leaf.meaning.words.sense.has(Breakdown));
      if (leaf.symbol == symbol::Skip && !question.tokens[leaf.begin].isSymbol) {
        fillers_[leaf.begin].push_back(leaf.end);
      }
    }
    for (int at = 0; at < question.size(); ++at) {
      if (lore().connectives.contains(question.tokens[at].key)) {
        fillers_[at].push_back(at + 1);
      }
    }
  }

  std::vector<Match> find(const std::vector<int>& tables) && {
    for (int begin = 0; begin < question_.size(); ++begin) {
      std::set<int> names;
      for (const WordOption& option : options_[begin]) {
        for (const int table : tables) {
          const std::span<const int> own = vocabulary_.namesWith(option.words[0], table);
          names.insert(own.begin(), own.end());
        }
      }
      for (const int name : names) {
        extend({.begin = begin, .end = begin, .name = name, .cost = vocabulary_.names()[name].cost}, 0, 0);
      }
    }
    return std::move(matches_);
  }

 private:
  // `used` has a bit for each part of the name, and `gap` counts the fillers since the last.
  void extend(const Match& match, unsigned used, int gap) {
    base::checkpoint();
    if (match.end == question_.size()) {
      return;
    }
    const Name& name = vocabulary_.names()[match.name];
    for (const WordOption& option : options_[match.end]) {
      Match longer = match;
      if (const std::optional<unsigned> now = take(name, option, used, gap, longer)) {
        record(name, longer, *now);
        extend(longer, *now, 0);
      }
    }
    if (used != 0 && gap < 2 && std::popcount(used) < std::ssize(name.parts)) {
      for (const int end : fillers_[match.end]) {
        Match longer = match;
        longer.end = end;
        extend(longer, used, gap + 1);
      }
    }
  }

  std::optional<unsigned> take(const Name& name, const WordOption& option, unsigned used, int gap, Match& match) const {
    // "number of contestants" is no contestant number.
    const bool countsIt = gap > 0 && lore().counts.contains(question_.tokens[match.begin].key);
    if ((countsIt && name.kind == NameKind::Column && !vocabulary_.model().columns[name.target].isMeasure()) ||
        (option.evidence == Evidence::Verb && name.kind != NameKind::Table && name.kind != NameKind::Role) ||
        (gap > 0 && name.kind == NameKind::Role && !name.isSynonym)) {
      return std::nullopt;
    }
    for (const int word : option.words) {
      unsigned part = 0;
      while (part < name.parts.size() && (name.parts[part].word != word || (used >> part & 1U) != 0)) {
        ++part;
      }
      if (part == name.parts.size()) {
        return std::nullopt;
      }
      // Words change places around "of", and seldom otherwise.
      const bool isBackwards = used >> part != 0;
      if (!isBackwards && skipsBreakdown(name, match.end, gap)) {
        return std::nullopt;
      }
      match.cost += isBackwards ? (gap > 0 ? (name.kind == NameKind::Table ? 0.5 : 0.02) : 0.3)
                    : gap > 0 && used != 0 && name.kind == NameKind::Table ? 0.4
                                                                           : 0;
      used |= 1U << part;
      match.isGeneric = match.isGeneric && lore().generic.contains(vocabulary_.word(word));
    }
    match.end = option.end;
    match.cost += option.cost;
    match.evidence = std::max(match.evidence, option.evidence);
    return used;
  }

  // "orders by status" is no order status. `gap` fillers end at `end`.
  bool skipsBreakdown(const Name& name, int end, int gap) const {
    if (name.kind != NameKind::Column || name.isSynonym) {
      return false;
    }
    for (int at = end - gap; at < end; ++at) {
      if (breakdowns_[at] && !hasWord(vocabulary_.model().columns[name.target].words, question_.tokens[at].key)) {
        return true;
      }
    }
    return false;
  }

  bool joinsList(int at) const { return at < question_.size() && joiners_[at]; }

  static bool isNamePart(const std::string& word) {
    return std::ranges::any_of(lore().nameParts, [&](const std::string& part) { return part == word + "name"; });
  }

  // The "name" of "first and last name" serves both.
  bool isSaidLater(int word, int end) const {
    constexpr int kFurthest = 7;
    for (int at = end + 2; joinsList(end) && at < std::min(question_.size(), end + kFurthest); ++at) {
      if (question_.tokens[at].key == vocabulary_.word(word)) {
        return !joinsList(at - 1) &&
               (joinsList(at - 2) || (at > end + 2 && !fillers_[at - 2].empty() && joinsList(at - 3)));
      }
    }
    return false;
  }

  void record(const Name& name, Match match, unsigned used) {
    constexpr double kDearest = 1.0;
    constexpr double kShared = 0.08;
    bool suffices = false;
    for (unsigned part = 0; part < name.parts.size(); ++part) {
      const bool isUsed = (used >> part & 1U) != 0;
      suffices |= isUsed && name.parts[part].suffices;
      const double omission = isUsed ? 0 : name.parts[part].omission;
      match.cost += omission > kShared && isSaidLater(name.parts[part].word, match.end) ? kShared : omission;
    }
    // "the first" is no first name, and "the names and ids of clubs" are not what refers to a club.
    const Token& first = question_.tokens[match.begin];
    if (name.kind == NameKind::Column && match.cost > 0.25 && match.end == match.begin + 1 && isNamePart(first.key)) {
      return;
    }
    // Nor is "time" alone the date of some particular event.
    if (name.kind == NameKind::Column && match.evidence == Evidence::Related && match.cost > 0.7 &&
        match.end == match.begin + 1 && lore().times.contains(first.key)) {
      return;
    }
    if (name.kind == NameKind::Column && vocabulary_.model().columns[name.target].isReference && match.begin > 0 &&
        match.end > match.begin + 2 && lore().identifiers.contains(first.key) && joinsList(match.begin - 1)) {
      match.cost += 0.6;
    }
    const bool endsOpen = lore().connectives.contains(question_.tokens[match.begin].key) &&
                          match.end > match.begin + 1 &&
                          vocabulary_.word(name.parts[0].word) != question_.tokens[match.begin].key;
    // A metric is a promise, and only its own names keep it.
    const bool isLoose = name.kind == NameKind::Metric && match.evidence > Evidence::Form;
    if (suffices && !endsOpen && !isLoose && match.cost <= kDearest && question_.keepsQuotes(match.begin, match.end)) {
      matches_.push_back(match);
    }
  }

  const Question& question_;
  const WordOptions& options_;
  const Vocabulary& vocabulary_;
  std::vector<std::vector<int>> fillers_;
  std::vector<bool> joiners_;
  std::vector<bool> breakdowns_;
  std::vector<Match> matches_;
};

}  // namespace

std::vector<Match> matchNames(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                              const std::vector<int>& tables, const std::vector<Leaf>& common) {
  return NameFinder(question, options, vocabulary, common).find(tables);
}

}  // namespace coa::reader
