// A chart parser. It works from the last token back, so that when a phrase is final, so is all that can follow it.

#include "reader/syntax/parser.h"

#include <algorithm>
#include <deque>
#include <unordered_set>

#include "base/cancellation.h"
#include "reader/limits.h"

namespace coa::reader {
namespace {

constexpr int kBeamWidth = 10;
constexpr double kBeamDepth = 0.95;
constexpr std::size_t kLongestRule = 10;

struct Item {
  int symbol = 0;
  int end = 0;
  Meaning meaning;
  Price price;
  int leaf = -1;
  int firstPart = 0;  // In Chart::parts_.
  int partCount = 0;
};

struct Gap {
  int end = 0;
  double cost = 0;
  bool opens = false;
};

class Chart {
 public:
  Chart(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves)
      : grammar_(grammar),
        context_(context),
        tokens_(tokens),
        leaves_(leaves),
        gaps_(tokens + 1),
        pending_(tokens + 1),
        final_(static_cast<std::size_t>(tokens + 1) * grammar.symbols()) {}

  Parses run() && {
    fill();
    return isFull() ? Parses{.gaveUp = true} : wholeParses();
  }

  std::vector<Leaf> phrasesOf(int symbol) && {
    fill();
    std::vector<Leaf> found;
    for (int begin = 0; begin < tokens_; ++begin) {
      for (const int id : finalAt(begin, symbol)) {
        found.push_back({begin, items_[id].end, symbol, items_[id].meaning, items_[id].price});
      }
    }
    return found;
  }

 private:
  void fill() {
    findGaps();
    for (begin_ = tokens_ - 1; begin_ >= 0 && !isFull(); --begin_) {
      for (int id = 0; id < std::ssize(leaves_); ++id) {
        if (const Leaf& leaf = leaves_[id]; leaf.begin == begin_ && leaf.symbol != symbol::Skip) {
          propose({leaf.symbol, leaf.end, leaf.meaning, leaf.price, id});
        }
      }
      for (int end = begin_ + 1; end <= tokens_; ++end) {
        settle(pending_[end]);
      }
    }
  }

  bool isFull() const { return steps_ > limits::kPhrases; }
  std::vector<int>& finalAt(int begin, int symbol) { return final_[begin * grammar_.symbols() + symbol]; }

  // Where the next phrase may start, past the words that may be skipped.
  void findGaps() {
    for (int at = tokens_; at >= 0; --at) {
      gaps_[at] = {{at, 0}};
      for (const Leaf& leaf : leaves_) {
        for (const Gap& gap : leaf.begin == at && leaf.symbol == symbol::Skip ? gaps_[leaf.end] : std::vector<Gap>()) {
          auto known = std::ranges::find(gaps_[at], gap.end, &Gap::end);
          known = known == gaps_[at].end() ? gaps_[at].insert(known, {gap.end, kNever}) : known;
          known->cost = std::min(known->cost, gap.cost + leaf.price.cost);
          known->opens = gap.opens || leaf.meaning.words.sense.has(Opens);
        }
      }
    }
  }

  auto dearer() const {
    return [this](int left, int right) {
      return std::pair(items_[left].price.cost, left) > std::pair(items_[right].price.cost, right);
    };
  }

  void propose(Item item) {
    std::vector<int>& heap = pending_[item.end];
    heap.push_back(static_cast<int>(items_.size()));
    items_.push_back(std::move(item));
    std::ranges::push_heap(heap, dearer());
  }

  // Cheapest first, which also serves the rules of one part, as they only add to the cost.
  void settle(std::vector<int>& heap) {
    std::unordered_set<std::uint64_t> seen;
    while (!heap.empty() && !isFull()) {
      std::ranges::pop_heap(heap, dearer());
      const int id = heap.back();
      heap.pop_back();
      const Item& item = items_[id];
      std::vector<int>& rivals = finalAt(begin_, item.symbol);
      const auto first = std::ranges::find(rivals, item.end, [&](int rival) { return items_[rival].end; });
      const bool isWhole = item.symbol <= symbol::FollowUp;
      const bool isOutside =
          first != rivals.end() && (rivals.end() - first >= (item.leaf < 0 && !isWhole ? 1 : 3) * kBeamWidth ||
                                    item.price.cost > items_[*first].price.cost + kBeamDepth);
      if (!isOutside && seen.insert(mixed(mixed(item.meaning.hash, hashOf(item.meaning.words)), item.symbol)).second) {
        rivals.push_back(id);
        if (const int node = grammar_.nodeAfter(item.symbol); node >= 0) {
          path_[0] = id;
          advance(node, 1, item.price, true);
        }
      }
    }
  }

  // `path_` holds the parts so far.
  void advance(int node, std::size_t length, Price price, bool isTight) {
    const RuleNode& rules = grammar_.node(node);
    for (const RuleNode::Ending& ending : rules.endings) {
      if (isTight || (ending.traits & Tight) == 0) {
        apply(ending, price);
      }
    }
    for (const Gap& gap : gaps_[items_[path_[length - 1]].end]) {
      for (const auto& [symbol, next] : rules.next) {
        for (const int id : finalAt(gap.end, symbol)) {
          if (!isFull()) {
            path_.at(length) = id;
            advance(next, length + 1, price + items_[id].price + Price{gap.cost}, isTight && !gap.opens);
          }
        }
      }
    }
  }

  void apply(const RuleNode::Ending& ending, Price price) {
    const int end = items_[path_[ending.roles.size() - 1]].end;
    if (ending.symbol <= symbol::FollowUp && grammar_.nodeAfter(ending.symbol) < 0 &&
        (!reaches(0, begin_) || !reaches(end, tokens_))) {
      return;
    }
    base::checkpoint();
    ++steps_;
    results_.clear();
    Step step{.context = context_, .results = results_};
    step.words.sense.traits = ending.traits & ~Tight;
    for (std::size_t i = 0; i < ending.roles.size(); ++i) {
      const Meaning& part = items_[path_[i]].meaning;
      if (ending.roles[i] < 0) {
        absorb(step.words, part.words);
      } else {
        step.arguments.at(ending.roles[i]) = &part;
      }
    }
    if (ending.action != nullptr) {
      ending.action(step);
    } else {
      results_.push_back({step.has(0) ? *step.arguments[0] : Meaning{.words = step.words}});
    }
    const int firstPart = static_cast<int>(parts_.size());
    const int partCount = static_cast<int>(ending.roles.size());
    parts_.insert(parts_.end(), path_.begin(), path_.begin() + (results_.empty() ? 0 : partCount));
    for (Priced<Meaning>& result : results_) {
      propose({ending.symbol, end, std::move(result.value), price + result.price + Price{ending.cost}, -1, firstPart,
               partCount});
    }
  }

  bool reaches(int from, int to) const { return std::ranges::find(gaps_[from], to, &Gap::end) != gaps_[from].end(); }

  void collectLeaves(const Item& item, std::vector<int>& leaves) const {
    if (item.leaf >= 0) {
      leaves.push_back(item.leaf);
    }
    for (int i = 0; i < item.partCount; ++i) {
      collectLeaves(items_[parts_[item.firstPart + i]], leaves);
    }
  }

  Parses wholeParses() {
    Parses parses;
    for (const Gap& before : gaps_[0]) {
      for (const int whole : {symbol::Question, symbol::FollowUp}) {
        for (const int id : finalAt(before.end, whole)) {
          const Item& item = items_[id];
          if (const auto after = std::ranges::find(gaps_[item.end], tokens_, &Gap::end);
              after != gaps_[item.end].end()) {
            parses.all.push_back({whole, item.meaning.frame, item.price + Price{before.cost + after->cost}});
            collectLeaves(item, parses.all.back().leaves);
          }
        }
      }
    }
    std::ranges::stable_sort(parses.all, {}, [](const Parse& parse) { return parse.price.cost; });
    return parses;
  }

  const Grammar& grammar_;
  const Context& context_;
  int tokens_;
  const std::vector<Leaf>& leaves_;
  std::vector<std::vector<Gap>> gaps_;
  std::deque<Item> items_;
  std::vector<int> parts_;
  std::vector<std::vector<int>> pending_;  // By end, of the phrases that start at begin_.
  std::vector<std::vector<int>> final_;
  std::vector<Priced<Meaning>> results_;
  std::array<int, kLongestRule> path_{};
  int begin_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

Parses parse(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves) {
  return Chart(grammar, context, tokens, leaves).run();
}

std::vector<Leaf> phrasesOf(int symbol, const Grammar& grammar, const Context& context, int tokens,
                            const std::vector<Leaf>& leaves) {
  return Chart(grammar, context, tokens, leaves).phrasesOf(symbol);
}

}  // namespace coa::reader
