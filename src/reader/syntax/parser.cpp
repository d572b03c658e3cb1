// A chart parser. It works from the last token back, so that when a phrase is final, so is all that can follow it.

#include "reader/syntax/parser.h"

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>
#include <memory_resource>
#include <unordered_map>

#include "base/cancellation.h"
#include "reader/limits.h"

namespace coa::reader {
namespace {

constexpr int kBeamWidth = 10;
constexpr double kBeamDepth = 0.95;
constexpr std::size_t kLongestRule = 10;
constexpr std::size_t kUsualItems = 512;

// Rules that only rename a phrase share its meaning, so an item is small and cheap to copy.
struct Item {
  int symbol = 0;
  int end = 0;
  const Meaning* meaning = nullptr;
  Price price;
  int leaf = -1;
  int firstPart = 0;  // In Chart::parts_.
  int partCount = 0;
  int next = -1;  // In its cell.
};

// The final items of one symbol that start at one place, by their end and then by their cost.
struct Cell {
  int first = -1;
  int last = -1;
  int firstRival = -1;  // Of those that end where the last does.
  int rivals = 0;
};

// An action, and the very meanings that it is given.
struct Use {
  Action action = nullptr;
  std::array<const Meaning*, 3> arguments{};
  std::uint64_t words = 0;

  bool operator==(const Use&) const = default;
};

struct UseHash {
  std::size_t operator()(const Use& use) const {
    std::uint64_t hash = mixed(use.words, std::bit_cast<std::uintptr_t>(use.action));
    for (const Meaning* argument : use.arguments) {
      hash = mixed(hash, std::bit_cast<std::uintptr_t>(argument));
    }
    return hash;
  }
};

struct Gap {
  int end = 0;
  double cost = 0;
  bool opens = false;
};

static_assert(limits::kUnits * kEdge < std::numeric_limits<std::uint16_t>::max(), "cells have 16-bit numbers");

// Items with their costs.
using Heap = std::pmr::vector<std::pair<double, int>>;

class Chart {
 public:
  Chart(const Grammar& grammar, const Context& context, int tokens, const std::vector<Leaf>& leaves)
      : grammar_(grammar),
        context_(context),
        tokens_(tokens),
        leaves_(leaves),
        gaps_(tokens + 1, &arena_),
        pending_(tokens + 1, &arena_),
        leastBefore_(tokens + 1),
        leastAfter_(tokens + 1),
        wordsBefore_(tokens + 1),
        phrasesAt_(tokens + 1),
        phrasesAfter_(tokens + 1),
        cellIds_(static_cast<std::size_t>(tokens + 1) * grammar.symbols()) {
    items_.reserve(kUsualItems);
    parts_.reserve(2 * kUsualItems);
  }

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
      for (int id = firstAt(begin, symbol); id >= 0; id = items_[id].next) {
        found.push_back({begin, items_[id].end, symbol, *items_[id].meaning, items_[id].price});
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
          propose({leaf.symbol, leaf.end, &leaf.meaning, leaf.price, id});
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
  int firstAt(int begin, int symbol) const { return cells_[cellIds_[begin * grammar_.symbols() + symbol]].first; }

  Cell& openCell(int symbol) {
    std::uint16_t& id = cellIds_[begin_ * grammar_.symbols() + symbol];
    if (id == 0) {
      id = static_cast<std::uint16_t>(cells_.size());
      cells_.emplace_back();
    }
    return cells_[id];
  }

  // Where the next phrase may start, past the words that may be skipped.
  void findGaps() {
    for (int at = tokens_; at >= 0; --at) {
      gaps_[at] = {{at, 0}};
      for (const Leaf& leaf : leaves_) {
        if (leaf.begin != at || leaf.symbol != symbol::Skip) {
          continue;
        }
        for (const Gap& gap : gaps_[leaf.end]) {
          auto known = std::ranges::find(gaps_[at], gap.end, &Gap::end);
          known = known == gaps_[at].end() ? gaps_[at].insert(known, {gap.end, kNever}) : known;
          known->cost = std::min(known->cost, gap.cost + leaf.price.cost);
          known->opens = gap.opens || leaf.meaning.words.sense.has(Opens);
        }
      }
    }
  }

  void propose(const Item& item) {
    if (isTooDear(item.price.cost, item.end)) {
      return;
    }
    Heap& heap = pending_[item.end];
    heap.emplace_back(item.price.cost, static_cast<int>(items_.size()));
    items_.push_back(item);
    std::ranges::push_heap(heap, std::greater());
  }

  // False for an item that is outside the beam, or that says what a cheaper one does.
  bool keep(int id) {
    const Item& item = items_[id];
    Cell& cell = openCell(item.symbol);
    const bool hasRivals = cell.last >= 0 && items_[cell.last].end == item.end;
    const bool isWhole = item.symbol <= symbol::FollowUp;
    if (hasRivals && (cell.rivals >= (item.leaf < 0 && !isWhole ? 1 : 3) * kBeamWidth ||
                      item.price.cost > items_[cell.firstRival].price.cost + kBeamDepth)) {
      return false;
    }
    for (int rival = hasRivals ? cell.firstRival : -1; rival >= 0; rival = items_[rival].next) {
      if (const Meaning& other = *items_[rival].meaning;
          other.hash == item.meaning->hash && hashOf(other.words) == hashOf(item.meaning->words)) {
        return false;
      }
    }
    (cell.last < 0 ? cell.first : items_[cell.last].next) = id;
    cell = {cell.first, id, hasRivals ? cell.firstRival : id, hasRivals ? cell.rivals + 1 : 1};
    phrasesAt_[begin_].set(item.symbol);
    return true;
  }

  // Cheapest first, which also serves the rules of one part, as they only add to the cost.
  void settle(Heap& heap) {
    while (!heap.empty() && !isFull()) {
      std::ranges::pop_heap(heap, std::greater());
      const int id = heap.back().second;
      heap.pop_back();
      if (const int node = grammar_.nodeAfter(items_[id].symbol); keep(id) && node >= 0) {
        path_[0] = id;
        advance(node, 1, items_[id].price, true);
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
        for (int id = firstAt(gap.end, symbol); id >= 0; id = items_[id].next) {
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
    Step step{.context = context_, .results = results_};
    step.words.sense.traits = ending.traits & ~Tight;
    for (std::size_t i = 0; i < ending.roles.size(); ++i) {
      const Meaning* part = items_[path_[i]].meaning;
      if (ending.roles[i] < 0) {
        absorb(step.words, part->words);
      } else {
        step.arguments.at(ending.roles[i]) = part;
      }
    }
    const bool onlyJoinsWords = ending.action == nullptr && !step.has(0);
    if (step.sense().has(Negated) && !ending.readsNegation && !onlyJoinsWords) {
      return;
    }
    Item item{ending.symbol,
              end,
              step.arguments[0],
              price + Price{ending.cost},
              -1,
              static_cast<int>(parts_.size()),
              static_cast<int>(ending.roles.size())};
    parts_.insert(parts_.end(), path_.begin(), path_.begin() + item.partCount);
    if (ending.action == nullptr) {
      item.meaning = onlyJoinsWords ? &made_.emplace_back(Meaning{.words = step.words}).value : item.meaning;
      propose(item);
      return;
    }
    const auto [first, last] = resultsOf(ending.action, step);
    for (std::size_t i = first; i < last; ++i) {
      item.meaning = &made_[i].value;
      item.price = price + made_[i].price + Price{ending.cost};
      propose(item);
    }
  }

  // As places in `made_`. Several rules, and one rule past different skipped words, come to the same use of an action.
  std::pair<std::size_t, std::size_t> resultsOf(Action action, const Step& step) {
    const auto [use, isNew] = uses_.try_emplace({action, step.arguments, hashOf(step.words)});
    if (isNew) {
      results_.clear();
      action(step);
      use->second = {made_.size(), made_.size() + results_.size()};
      std::ranges::move(results_, std::back_inserter(made_));
    }
    return use->second;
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
        for (int id = firstAt(before.end, whole); id >= 0; id = items_[id].next) {
          const Item& item = items_[id];
          if (const auto after = std::ranges::find(gaps_[item.end], tokens_, &Gap::end);
              after != gaps_[item.end].end()) {
            parses.all.push_back({whole, item.meaning->frame, item.price + Price{before.cost + after->cost}});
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
  std::pmr::monotonic_buffer_resource arena_{kUsualItems * sizeof(Item)};
  std::pmr::vector<std::pmr::vector<Gap>> gaps_;
  std::pmr::deque<Priced<Meaning>> made_{&arena_};
  std::pmr::unordered_map<Use, std::pair<std::size_t, std::size_t>, UseHash> uses_{kUsualItems, &arena_};
  std::vector<Item> items_;
  std::vector<int> parts_;
  std::pmr::vector<Heap> pending_;   // By end, of the phrases that start at begin_.
  std::vector<double> leastBefore_;  // What the words on each side of a place cost at the least.
  std::vector<double> leastAfter_;
  double bound_ = kNever;
  std::vector<Symbols> wordsBefore_;  // These three are by place. The first and the last look past skipped words.
  std::vector<Symbols> phrasesAt_;
  std::vector<Symbols> phrasesAfter_;
  std::vector<std::uint16_t> cellIds_;  // By place and symbol.
  std::vector<Cell> cells_{1};          // The first stays empty.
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
