// A chart parser. It works from the last token back, so that when a phrase is final, so is all that can follow it.

#include "reader/syntax/parser.h"

#include <algorithm>
#include <deque>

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
        leastBefore_(tokens + 1),
        leastAfter_(tokens + 1),
        wordsBefore_(tokens + 1),
        phrasesAt_(tokens + 1),
        phrasesAfter_(tokens + 1),
        final_(static_cast<std::size_t>(tokens + 1) * grammar.symbols()) {}

  Parses run(double slack) && {
    findLeastCosts();
    bound_ = leastBefore_[tokens_] + slack;
    fill();
    return isFull() ? Parses{.gaveUp = true} : wholeParses();
  }

  std::vector<Leaf> phrasesOf(int symbol) && {
    keepsAll_ = true;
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
    findWordsBefore();
    phrasesAt_[tokens_].set(kEdge);
    for (begin_ = tokens_ - 1; begin_ >= 0 && !isFull(); --begin_) {
      for (const Gap& gap : gaps_[begin_ + 1]) {
        phrasesAfter_[begin_ + 1] |= phrasesAt_[gap.end];
      }
      for (int id = 0; id < std::ssize(leaves_); ++id) {
        if (const Leaf& leaf = leaves_[id];
            leaf.begin == begin_ && leaf.symbol != symbol::Skip && fits(leaf.symbol, leaf.end)) {
          propose({leaf.symbol, leaf.end, leaf.meaning, leaf.price, id});
        }
      }
      for (int end = begin_ + 1; end <= tokens_; ++end) {
        settle(pending_[end]);
      }
    }
  }

  void findLeastCosts() {
    std::ranges::fill(leastBefore_, kNever);
    std::ranges::fill(leastAfter_, kNever);
    leastBefore_.front() = leastAfter_.back() = 0;
    for (int at = 0; at < tokens_; ++at) {
      for (const Leaf& leaf : leaves_) {
        if (leaf.begin == at) {
          leastBefore_[leaf.end] = std::min(leastBefore_[leaf.end], leastBefore_[at] + leaf.price.cost);
        }
        if (leaf.end == tokens_ - at) {
          leastAfter_[leaf.begin] = std::min(leastAfter_[leaf.begin], leastAfter_[leaf.end] + leaf.price.cost);
        }
      }
    }
  }

  bool isTooDear(double cost, int end) const { return leastBefore_[begin_] + cost + leastAfter_[end] > bound_; }

  void findWordsBefore() {
    const auto note = [&](int end, std::size_t symbol) {
      std::ranges::for_each(gaps_[end], [&](const Gap& gap) { wordsBefore_[gap.end].set(symbol); });
    };
    note(0, kEdge);
    std::ranges::for_each(leaves_, [&](const Leaf& leaf) { note(leaf.end, leaf.symbol); });
  }

  // Whether some rule could use such a phrase, between what stands on its two sides.
  bool fits(int symbol, int end) const {
    return keepsAll_ || ((grammar_.before(symbol) & wordsBefore_[begin_]).any() &&
                         (grammar_.after(symbol) & phrasesAfter_[end]).any());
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
    if (isTooDear(item.price.cost, item.end)) {
      return;
    }
    std::vector<int>& heap = pending_[item.end];
    heap.push_back(static_cast<int>(items_.size()));
    items_.push_back(std::move(item));
    std::ranges::push_heap(heap, dearer());
  }

  // Cheapest first, which also serves the rules of one part, as they only add to the cost.
  void settle(std::vector<int>& heap) {
    seen_.clear();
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
      const std::uint64_t hash = mixed(mixed(item.meaning.hash, hashOf(item.meaning.words)), item.symbol);
      if (!isOutside && std::ranges::find(seen_, hash) == seen_.end()) {
        seen_.push_back(hash);
        phrasesAt_[begin_].set(item.symbol);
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
      const Symbols& present = phrasesAt_[gap.end];
      for (const auto& [symbol, next] : rules.next) {
        if (!present[symbol]) {
          continue;
        }
        for (const int id : finalAt(gap.end, symbol)) {
          if (!isFull() && !isTooDear(price.cost + gap.cost + items_[id].price.cost, items_[id].end)) {
            path_.at(length) = id;
            advance(next, length + 1, price + items_[id].price + Price{gap.cost}, isTight && !gap.opens);
          }
        }
      }
    }
  }

  void apply(const RuleNode::Ending& ending, Price price) {
    const int end = items_[path_[ending.roles.size() - 1]].end;
    if (isTooDear(price.cost + ending.cost, end) || !fits(ending.symbol, end)) {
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

  void collectLeaves(const Item& item, std::vector<int>& leaves) const {
    if (item.leaf >= 0) {
      leaves.push_back(item.leaf);
    }
    for (int i = 0; i < item.partCount; ++i) {
      collectLeaves(items_[parts_[item.firstPart + i]], leaves);
    }
  }

  Parses wholeParses() {
    Parses parses{.bound = bound_};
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
  std::vector<double> leastBefore_;        // What the words on each side of a place cost at the least.
  std::vector<double> leastAfter_;
  double bound_ = kNever;
  std::vector<Symbols> wordsBefore_;  // These three are by place. The first and the last look past skipped words.
  std::vector<Symbols> phrasesAt_;
  std::vector<Symbols> phrasesAfter_;
  std::vector<std::vector<int>> final_;
  std::vector<std::uint64_t> seen_;  // In the span that is being settled.
  bool keepsAll_ = false;
  std::vector<Priced<Meaning>> results_;
  std::array<int, kLongestRule> path_{};
  int begin_ = 0;
  std::size_t steps_ = 0;
};

}  // namespace

Parses parse(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves,
             double slack) {
  return Chart(grammar, context, tokens, leaves).run(slack);
}

std::vector<Leaf> phrasesOf(int symbol, const Grammar& grammar, const Context& context, int tokens,
                            const std::vector<Leaf>& leaves) {
  return Chart(grammar, context, tokens, leaves).phrasesOf(symbol);
}

}  // namespace coa::reader
