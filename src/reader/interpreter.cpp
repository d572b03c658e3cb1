#include "reader/interpreter.h"

#include <algorithm>
#include <charconv>
#include <tuple>
#include <utility>

#include "reader/given.h"
#include "reader/limits.h"
#include "reader/meaning/figures.h"
#include "reader/meaning/signature.h"
#include "reader/meaning/traversal.h"
#include "reader/syntax/finishing.h"
#include "reader/syntax/naming.h"
#include "reader/syntax/neighbours.h"
#include "reader/syntax/parser.h"
#include "reader/syntax/unknown_words.h"

namespace coa::reader {
namespace {

std::chrono::sys_days dayOfText(std::string_view now) {
  std::array<int, 3> parts = {1970, 1, 1};
  const char* at = now.data();
  for (int& part : parts) {
    at = std::min(std::from_chars(at, now.data() + now.size(), part).ptr + 1, now.data() + now.size());
  }
  return std::chrono::year(parts[0]) / parts[1] / parts[2];
}

std::set<int> tablesOf(const Model& model, const Frame& frame) {
  std::set<int> tables = {frame.root};
  forAllTerms(frame, [&](const Term& term) {
    for (const Hop hop : term.path) {
      tables.insert({linkOf(model, hop).child, linkOf(model, hop).parent});
    }
  });
  return tables;
}

// The rows that a frame is about, with all that it says of them.
std::optional<Frame> rowsOf(const Context& context, Frame frame) {
  if (!closePick(context, frame) || frame.pick) {
    return std::nullopt;
  }
  const Path main = mainPathOf(frame);
  frame.outputs = {rowOf(context.model, frame.root, main)};
  frame.conditions.insert(frame.conditions.begin(), presenceAt(main));
  frame.thing = main;
  frame.groups.clear();
  frame.order.clear();
  frame.isValue = frame.isBreakdown = frame.distinct = false;
  return frame;
}

// "How many claims" is the steward's metric, where one counts just those rows.
void preferMetrics(const Model& model, Query& query) {
  bool allFit = true;
  forAllTerms(std::as_const(query), [&](const Term& term) {
    const bool fits = term.kind == TermKind::Row && model.tables[term.id].rowCountMetric >= 0 && term.filter.empty();
    allFit &= term.aggregate == Aggregate::None || fits;
  });
  forAllTerms(query, [&](Term& term) {
    if (allFit && term.aggregate == Aggregate::Count) {
      term = {.kind = TermKind::Metric,
              .path = term.path,
              .id = model.tables[term.id].rowCountMetric,
              .overGroups = term.overGroups};
    }
  });
}

bool holdsPeople(const Model& model, const Table& table) {
  const auto isPersonal = [&](int id) { return lore().personalNames.contains(glued(model.columns[id].words)); };
  return table.shown.size() > 1 || std::ranges::any_of(table.shown, isPersonal) ||
         (!table.isJunction && !table.words.empty() && lore().people.contains(table.words.back()));
}

// Whether some word is that symbol and nothing that can be left out.
bool isOnlyEver(const std::vector<Leaf>& leaves, int wanted) {
  return std::ranges::any_of(leaves, [&](const Leaf& leaf) {
    return leaf.symbol == wanted && !leaf.meaning.words.sense.has(Vague) &&
           std::ranges::none_of(leaves, [&](const Leaf& other) {
             return (other.begin == leaf.begin && (other.symbol == symbol::Skip || other.end > leaf.end)) ||
                    (other.begin == leaf.end && other.meaning.words.sense.grain != Grain::None);
           });
  });
}

// "only Retail" and "and the average?" mean something else without the question before them.
bool isFragment(const Candidate& candidate) {
  return candidate.isFollowUp || candidate.frame->isValue || candidate.frame->impliesTime;
}

// Many tables may have a column of one name, or one value, and the parser keeps only a few phrases for the same words.
// So the tables that are nearest to those mentioned go first, and a crowd of farther ones is thinned out.
void keepNearest(Interpretation& interpretation, const Vocabulary& vocabulary) {
  constexpr std::size_t kFewRivals = 6;
  if (interpretation.tables.size() <= kFewRivals) {
    return;
  }
  const std::shared_ptr<const Routes> routes = vocabulary.routesAmong(interpretation.tables);
  std::map<int, double> distances;
  for (const int table : interpretation.tables) {
    double& least = distances[table] = interpretation.mentioned.contains(table) ? 0 : kNever;
    for (const int start : interpretation.mentioned) {
      const std::vector<Route>& ways = routes->between(start, table);
      least = ways.empty() ? least : std::min(least, ways[0].cost);
    }
  }
  const auto distanceOf = [&](const Leaf& leaf) {
    return leaf.meaning.frame ? distances[leaf.meaning.frame->root] : 0;
  };
  std::vector<Leaf> leaves = std::exchange(interpretation.leaves, {});
  std::ranges::stable_sort(leaves, {}, distanceOf);
  std::map<std::tuple<int, int, int>, std::vector<const Leaf*>> rivals;
  for (const Leaf& leaf : leaves) {
    std::vector<const Leaf*>& nearer = rivals[{leaf.begin, leaf.end, leaf.symbol}];
    const auto noDearer =
        std::ranges::count_if(nearer, [&](const Leaf* each) { return each->price.cost <= leaf.price.cost; });
    if (std::cmp_less(noDearer, kFewRivals) || distanceOf(leaf) == distanceOf(*nearer[0])) {
      nearer.push_back(&leaf);
      interpretation.leaves.push_back(leaf);
    }
  }
}

// Of a question that is one digit and no more, as "2" or "(2)" is. Otherwise 0.
std::size_t choiceIn(std::string_view text) {
  constexpr std::string_view kAround = " \t\r\n().#";
  const std::size_t at = text.find_first_not_of(kAround);
  const bool isOne = at != std::string_view::npos && at == text.find_last_not_of(kAround);
  return isOne && text[at] >= '1' && text[at] <= '0' + static_cast<int>(kMostChoices) ? text[at] - '0' : 0;
}

// Nothing in the words tells the ways apart, so they cost the same.
std::vector<Finished> finishEachWay(const Context& context, const Frame& frame, const Finishing& finishing) {
  std::vector<Finished> all;
  for (Frame& way : waysToSummarise(context, frame, finishing)) {
    if (std::optional<Finished> finished = finish(context, std::move(way), finishing)) {
      finished->cost = all.empty() ? finished->cost : all[0].cost;
      all.push_back(*std::move(finished));
    }
  }
  return all;
}

}  // namespace

Interpreter::Interpreter(const Request& request, const Vocabulary& vocabulary, const Caller& caller)
    : request_(request),
      vocabulary_(vocabulary),
      model_(vocabulary.model()),
      values_(model_, caller),
      today_(dayOfText(request.now)) {}

void Interpreter::findNames(Interpretation& interpretation, const std::set<int>& given) const {
  const Question& question = interpretation.question;
  interpretation.leaves = commonLeaves(question, grammarOf(*interpretation.question.language));
  const WordOptions options = wordOptions(question, vocabulary_);
  interpretation.tables = tablesInScope(options, vocabulary_, given);
  interpretation.mentioned = given;
  std::vector<Leaf> names = nameLeaves(question, options, vocabulary_, interpretation.tables, interpretation.leaves,
                                       interpretation.mentioned);
  std::erase_if(names, [&](const Leaf& leaf) {
    const Frame* frame = leaf.meaning.frame.get();
    return request_.tier == 2 && frame != nullptr && frame->outputs[0].kind == TermKind::Metric;
  });
  std::ranges::move(names, std::back_inserter(interpretation.leaves));
}

// A flag is true in whatever way its column spells that.
void Interpreter::settleFlags(Interpretation& interpretation) {
  for (Leaf& leaf : interpretation.leaves) {
    if (leaf.symbol != symbol::Value || leaf.evidence == Evidence::Code || leaf.evidence == Evidence::StoredValue) {
      continue;
    }
    const int id = leaf.meaning.frame->conditions.back().subject.id;
    if (const ValueKind kind = model_.columns[id].kind; kind != ValueKind::Boolean && kind != ValueKind::Time) {
      const std::string yes = kind == ValueKind::Number ? "1" : kind == ValueKind::Text ? values_.shapeOf(id).yes : "";
      Frame frame = valueFrame(model_, id, {yes});
      frame.conditions.back().negated = leaf.meaning.frame->conditions.back().negated;
      leaf.meaning = meaningOf(std::move(frame));
      leaf.symbol = yes.empty() ? -1 : leaf.symbol;
    }
  }
  std::erase_if(interpretation.leaves, [](const Leaf& leaf) { return leaf.symbol < 0; });
}

Interpretation Interpreter::link(const std::string& text, const std::set<int>& given) {
  Interpretation interpretation{Question(text)};
  if (std::ssize(interpretation.question.tokens) > static_cast<std::ptrdiff_t>(limits::kUnits)) {
    interpretation.isTooComplex = true;
    return interpretation;
  }
  findNames(interpretation, given);
  const std::vector<Leaf> stored =
      values_.find(interpretation.question, interpretation.leaves, interpretation.tables, interpretation.mentioned);
  std::ranges::copy(stored, std::back_inserter(interpretation.leaves));
  if (correctSlips(interpretation.question, interpretation.leaves, vocabulary_)) {
    findNames(interpretation, given);
    std::ranges::copy(stored, std::back_inserter(interpretation.leaves));
  }
  settleFlags(interpretation);
  weighByNeighbours(interpretation.question, interpretation.leaves);
  for (const Leaf& leaf : stored) {
    if (std::ranges::count_if(
            stored, [&](const Leaf& other) { return other.begin < leaf.end && leaf.begin < other.end; }) == 1) {
      interpretation.mentioned.insert(leaf.meaning.frame->root);
    }
  }
  keepNearest(interpretation, vocabulary_);
  return interpretation;
}

// What "who", "them" and "this one" stand for.
void Interpreter::addReferences(Interpretation& interpretation, const FramePtr& earlier) const {
  std::vector<Leaf> added;
  for (const Leaf& leaf : interpretation.leaves) {
    const auto add = [&](int symbol, Frame frame, Price price) {
      std::string target = model_.tables[frame.outputs[0].id].name.name;
      added.push_back(
          {leaf.begin, leaf.end, symbol, meaningOf(std::move(frame)), price, Evidence::Related, std::move(target)});
    };
    for (const int id : leaf.symbol == symbol::Who ? interpretation.tables : std::vector<int>()) {
      const Table& table = model_.tables[id];
      if (holdsPeople(model_, table)) {
        Frame person = thingOf(id);
        person.isSomeone = true;
        add(leaf.meaning.words.sense.has(Quantity) ? symbol::Thing : symbol::Person, std::move(person),
            {0.3, leaf.meaning.words.sense.has(Quantity) ? 0.4 : 0.25});
      }
    }
    if (leaf.symbol == symbol::Them && earlier) {
      add(symbol::Earlier, *earlier, {0.1, 0.05});
    }
    if (const std::optional<Frame> selected =
            leaf.symbol == symbol::ThisOne ? selectedRows(model_, request_.selection) : std::nullopt) {
      add(symbol::Chosen, *selected, {});
    }
  }
  std::ranges::move(added, std::back_inserter(interpretation.leaves));
}

void Interpreter::findCandidates(Interpretation& interpretation, const FramePtr& earlier, bool isCurrent) {
  const std::shared_ptr<const Routes> routes = vocabulary_.routesAmong(interpretation.tables);
  const Context context{model_,
                        *routes,
                        today_,
                        [this](int column) -> const TextShape& { return values_.shapeOf(column); },
                        interpretation.mentioned,
                        earlier};
  const std::optional<Frame> them = earlier ? rowsOf(context, *earlier) : std::nullopt;
  addReferences(interpretation, them ? std::make_shared<const Frame>(*them) : nullptr);
  // Most questions have a reading that is far cheaper than their others, and a parse that leaves the dear ones out is
  // much quicker. Follow-ups and facets may have a part that lowers the cost, so nothing can be left out of them.
  constexpr double kSlack = 0.9;
  const bool mayBound = !earlier && std::ranges::count(interpretation.leaves, symbol::Facet, &Leaf::symbol) == 0;
  if (!mayBound || !parseWithin(kSlack, context, interpretation, isCurrent)) {
    parseWithin(kNever, context, interpretation, isCurrent);
  }
}

// False when a reading that was left out could be the best, or near it.
bool Interpreter::parseWithin(double slack, const Context& context, Interpretation& interpretation, bool isCurrent) {
  interpretation.candidates.clear();
  const Question& question = interpretation.question;
  const Parses parses = parse(grammarOf(*question.language), context, question.size(), interpretation.leaves, slack);
  interpretation.isTooComplex = parses.gaveUp;
  std::map<std::uint64_t, Candidate> bySignature;
  double best = kNever;
  for (const Parse& parse : parses.all) {
    if (parse.price.cost > best + kClearLead) {
      break;
    }
    Frame frame = *parse.frame;
    const auto failed = std::ranges::find_if_not(request_.dimensions, [&](const Dimension& dimension) {
      return !isCurrent || applyDimension(context, values_, dimension, frame);
    });
    if (failed != request_.dimensions.end()) {
      interpretation.unknownDimension = best == kNever ? std::optional(failed->name) : std::nullopt;
      break;
    }
    const Finishing finishing = finishingOf(model_, question, interpretation.leaves, parse);
    for (Finished& finished : finishEachWay(context, frame, finishing)) {
      if (request_.tier != 2) {
        preferMetrics(model_, finished.query);
      }
      const Price price = parse.price + Price{finished.cost, finished.cost / 2 + (finished.isMisread ? 1.2 : 0)};
      best = std::min(best, price.cost);
      const std::uint64_t signature = signatureOf(model_, finished.query);
      if (!bySignature.contains(signature) || price.cost < bySignature.at(signature).price.cost) {
        bySignature[signature] = {parse.frame, std::move(finished.query), price, parse.leaves,
                                  parse.symbol == symbol::FollowUp};
      }
    }
  }
  for (auto& [signature, candidate] : bySignature) {
    interpretation.candidates.push_back(std::move(candidate));
  }
  std::ranges::stable_sort(interpretation.candidates, {},
                           [](const Candidate& candidate) { return candidate.price.cost; });
  return parses.gaveUp || parses.bound == kNever || best + kClearLead <= parses.bound;
}

// A question that stands on its own owes nothing to those before it.
Interpretation Interpreter::interpretTurn(std::size_t turn, std::size_t depth) {
  const std::string& text = turn == request_.history.size() ? request_.question : request_.history[turn];
  if (const std::size_t choice = choiceIn(text); choice > 0 && turn > 0 && choiceIn(request_.history[turn - 1]) == 0) {
    Interpretation asked = interpretTurn(turn - 1, depth);
    if (std::vector<Candidate>& all = asked.candidates;
        all.size() > 1 && choice <= all.size() && isTied(all[std::max<std::size_t>(choice - 1, 1)], all[0])) {
      all = {all[choice - 1]};
      asked.isChosen = true;
      return asked;
    }
  }
  std::set<int> given;
  if (const std::optional<Frame> selected = selectedRows(model_, request_.selection)) {
    given.insert(selected->root);
  }
  for (const Dimension& dimension : request_.dimensions) {
    const std::vector<int> tables =
        model_.tables.size() > limits::kTablesInScope
            ? tablesInScope(wordOptions(Question(dimension.name), vocabulary_), vocabulary_, {})
            : std::vector<int>();
    given.insert(tables.begin(), tables.begin() + (tables.empty() ? 0 : 1));
  }
  Interpretation alone = link(text, given);
  const auto has = [&](int symbol) { return std::ranges::count(alone.leaves, symbol, &Leaf::symbol) > 0; };
  if (alone.isTooComplex) {
    return alone;
  }
  findCandidates(alone, nullptr, depth == 0);
  alone.needsSelection = !has(symbol::Chosen) && isOnlyEver(alone.leaves, symbol::ThisOne);
  alone.needsEarlier = isOnlyEver(alone.leaves, symbol::Them);
  const bool mayLean = alone.candidates.empty() || isFragment(alone.candidates[0]) || has(symbol::Them);
  if (!mayLean || turn == 0) {
    return alone;
  }
  const bool isTooFar = depth == limits::kEarlierQuestions;
  const Interpretation before = isTooFar ? Interpretation{Question("")} : interpretTurn(turn - 1, depth + 1);
  if (before.candidates.empty()) {
    if (alone.candidates.empty() ? isTooFar || before.needsEarlier : isFragment(alone.candidates[0])) {
      alone.candidates.clear();
      alone.needsEarlier = true;
    }
    return alone;
  }
  given.merge(tablesOf(model_, *before.candidates[0].frame));
  Interpretation leaning = link(text, given);
  findCandidates(leaning, before.candidates[0].frame, depth == 0);
  if (std::ranges::any_of(leaning.candidates, &Candidate::isFollowUp) && !alone.candidates.empty() &&
      alone.candidates[0].frame->isValue) {
    std::erase_if(leaning.candidates, [](const Candidate& candidate) { return !candidate.isFollowUp; });
  }
  return leaning;
}

}  // namespace coa::reader
