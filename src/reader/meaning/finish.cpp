#include "reader/meaning/finish.h"

#include <algorithm>

#include "reader/meaning/conflicts.h"
#include "reader/meaning/figures.h"
#include "reader/meaning/joining.h"
#include "reader/meaning/oddities.h"
#include "reader/meaning/shown.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// Whether an owner with no rows at all passes, as it does "fewer than 3".
bool admitsNone(const Condition& test) {
  if (test.subject.aggregate != Aggregate::Count) {
    return false;
  }
  if (test.query) {
    return test.op == Op::Less || test.op == Op::AtMost;
  }
  const double bound = test.values[0].low;
  const bool holds = test.op == Op::Less      ? bound > 0
                     : test.op == Op::AtMost  ? bound >= 0
                     : test.op == Op::Greater ? bound < 0
                                              : bound <= 0;
  return holds != test.negated;
}

class Finisher {
 public:
  Finisher(const Context& context, Frame frame, const Finishing& finishing)
      : context_(context), model_(context.model), frame_(std::move(frame)), finishing_(finishing) {}

  std::optional<Finished> run() && {
    if (frame_.outputs.empty() || (frame_.needsGroups && frame_.groups.empty()) ||
        (finishing_.saysTwoEnds && listsValues(frame_)) ||
        (finishing_.verbs && !sharePeriod(context_, frame_, *finishing_.verbs)) || !settleAbsences(context_, frame_)) {
      return std::nullopt;
    }
    const std::optional<double> costOfFigures = settleFigures(context_, frame_, finishing_);
    if (!costOfFigures || !placePick() || !settleConflicts(context_, frame_, frame_.conditions, finishing_.saysBoth) ||
        !group() || !placeTests() || !sharesAddUp(context_, frame_, query_) ||
        (finishing_.saysOwnBest && ranksAllOwnersTogether(context_, frame_, query_))) {
      return std::nullopt;
    }
    cost_ += *costOfFigures + costOfOddFigures(context_, frame_, query_);
    const bool isMisread = !finishing_.isInner && misreads(context_, frame_, query_, finishing_);
    cost_ += finishing_.isInner ? 0 : costOfBypassedLinks(context_, frame_, finishing_);
    cost_ += finishing_.isStrained ? 1.5 : 0;
    hoistFilters();
    followOwnRows();
    if (!finishing_.isInner) {
      // "closed work orders" asks for no dates of closing.
      const bool showsVerb =
          frame_.isField() && frame_.outputs[0].isPlain() && frame_.outputs[0].id == finishing_.loneVerb;
      cost_ += costOfOddOutputs(context_, frame_) + (showsVerb ? 1.2 : 0);
      completeOutputs(context_, frame_, query_);
    }
    if (query_.limit == kAllRows && !keepAllRanked()) {
      return std::nullopt;
    }
    query_.root = frame_.root;
    query_.decimals = frame_.decimals;
    query_.asksWhether = frame_.asksWhether;
    query_.outputs = std::move(frame_.outputs);
    query_.conditions = std::move(frame_.conditions);
    query_.distinct = (frame_.distinct || asksForValues()) && !query_.grouped;
    return Finished{std::move(query_), cost_, isMisread};
  }

 private:
  bool aggregates() const { return std::ranges::any_of(frame_.outputs, &Term::isAggregated); }
  bool isMany(const Path& from, const Path& to) const { return isToMany(model_, between(from, to)); }
  // "Which plans have no urgent tickets?" is about each plan, and not about each row that has one.
  bool asksForValues() const {
    return query_.outputs.size() == 1 && query_.outputs[0].isPlain() && query_.order.empty() &&
           std::ranges::any_of(query_.conditions, [&](const Condition& own) {
             return own.kind == ConditionKind::Scope && samePlace(*own.owner, query_.outputs[0]);
           });
  }

  // False inside a larger query, which would have to know how many are meant.
  bool keepAllRanked() {
    std::vector<SortKey> order;
    for (Term& key : std::exchange(query_.partition, {})) {
      order.push_back({std::move(key)});
    }
    query_.order.insert(query_.order.begin(), order.begin(), order.end());
    query_.limit = 0;
    return !finishing_.isInner;
  }

  bool placePick() {
    if (!frame_.pick) {
      query_.order = frame_.order;
      query_.limit = frame_.limit;
      return true;
    }
    Term& measure = frame_.pick->key.term;
    const Term owner = *frame_.pick->owner;
    // Within what names the owner, each would be the first.
    const bool isGroup = std::ranges::any_of(frame_.groups, [&](const Term& key) {
      return samePlace(key, owner) || (owner.isRow() && key.path == owner.path && namesRow(context_, key));
    });
    if ((frame_.pick->nth > 0 && frame_.limit > 0) || std::ranges::any_of(frame_.groups, [&](const Term& key) {
          return !measure.isAggregated() && samePlace(key, measure);
        })) {
      return false;
    }
    if (!measure.isAggregated() && isMany(owner.path, measure.path) && frame_.limit > 1) {
      measure.aggregate = frame_.pick->key.descending ? Aggregate::Maximum : Aggregate::Minimum;
    }
    const auto belongs = [&](const Term& output) {
      return output.isAggregated() ? measure.isAggregated() : isDeterminedBy(output, owner, !measure.isAggregated());
    };
    const bool showsOnlyFigures = onlyAggregates(frame_) && !isGroup;
    const bool sortsOtherwise = frame_.limit > 1 && std::ranges::any_of(frame_.order, [&](const SortKey& key) {
                                  return !samePlace(key.term, measure) || key.descending != frame_.pick->key.descending;
                                });
    if (showsOnlyFigures || sortsOtherwise || !std::ranges::all_of(frame_.outputs, belongs)) {
      return !finishing_.isPick && (frame_.groups.empty() || isGroup) && closePick(context_, frame_) && placePick();
    }
    std::ranges::copy_if(frame_.groups, std::back_inserter(query_.partition),
                         [&](const Term& key) { return !isGroup && !samePlace(key, owner); });
    query_.order = {frame_.pick->key};
    query_.limit = std::max(frame_.limit, 1);
    query_.withTies = query_.limit == 1;
    query_.nth = frame_.pick->nth;
    if (measure.isAggregated()) {
      addTerm(query_.groups, owner);
    }
    return true;
  }

  bool isDeterminedBy(const Term& output, const Term& owner, bool byRow) const {
    if (owner.isRow()) {
      return !isMany(owner.path, output.path) || (byRow && frame_.limit <= 1);
    }
    // Of "the top 5 pairs of state and type", the first stands for them all.
    return !output.isAggregated() && (samePlace(output, owner) || frame_.limit > 1);
  }

  bool group() {
    const bool sortsByAggregate = std::ranges::any_of(query_.order, &Term::isAggregated, &SortKey::term);
    query_.grouped = aggregates() || sortsByAggregate;
    if (!query_.grouped) {
      if (frame_.isBreakdown && query_.partition.empty()) {
        cost_ += 0.3;
        sortByGroups();
      }
      return true;
    }
    if (frame_.isBreakdown && !aggregates()) {
      sortByGroups();
    }
    const bool saysGroups = !frame_.groups.empty() || !query_.groups.empty();
    for (const Term& key : frame_.groups) {
      addTerm(query_.groups, key);
    }
    for (const Term& output : frame_.outputs) {
      if (!output.isAggregated() && !addKey(output, saysGroups)) {
        return false;
      }
    }
    for (const SortKey& key : query_.order) {
      if (!key.term.isAggregated() && !isGroupedBy(key.term)) {
        return false;
      }
    }
    const auto nested =
        std::ranges::count_if(frame_.outputs, [](const Term& term) { return term.overGroups != Aggregate::None; });
    if (nested > 0) {
      return nested == std::ssize(frame_.outputs) && query_.groups.size() == 1 && query_.limit == 0;
    }
    return std::ranges::none_of(frame_.outputs, [&](const Term& output) { return isPointless(output); }) &&
           !(sortsByAggregate && (query_.groups.empty() || isPointless(query_.order[0].term)));
  }

  // "sorted by price and then by name"
  void sortByGroups() {
    for (const Term& key : frame_.groups) {
      const auto sortsByIt = [&](const SortKey& own) { return samePlace(own.term, key); };
      if (!frame_.pick && !query_.order.empty() && std::ranges::none_of(query_.order, sortsByIt)) {
        query_.order.push_back({key});
      }
    }
  }

  bool isGroupedBy(const Term& term) const {
    return std::ranges::any_of(query_.groups, [&](const Term& key) {
      return samePlace(key, term) || (key.isRow() && !isMany(key.path, term.path));
    });
  }

  // An aggregate over what each group has just one of.
  bool isPointless(const Term& term) const {
    return term.isAggregated() && term.kind != TermKind::Formula && term.kind != TermKind::Metric &&
           std::ranges::any_of(query_.groups, [&](const Term& key) {
             return key.isRow() ? !isMany(key.path, term.path) : term.kind == TermKind::Column && samePlace(key, term);
           });
  }

  bool addKey(const Term& output, bool saysGroups) {
    if (isGroupedBy(output)) {
      return true;
    }
    bool ownsAggregate = false;
    forAllTerms(std::as_const(frame_),
                [&](const Term& term) { ownsAggregate |= term.isAggregated() && isMany(output.path, term.path); });
    const bool isRow = output.isRow() || (ownsAggregate && namesRow(context_, output));
    const bool isMeasure = output.isPlain() && context_.columnOf(output).isMeasure();
    cost_ += isMeasure ? 0.5 : saysGroups ? (output.isRow() ? 0.8 : 0.25) : 0.1;
    addTerm(query_.groups, isRow ? rowOf(model_, frame_.root, output.path) : output);
    return output.kind != TermKind::Formula;
  }

  // Whether the test can go in HAVING without changing what the rest of the query aggregates.
  bool fitsHaving(const Condition& test) const {
    const Term& owner = *test.owner;
    if (admitsNone(test) || test.query || (!query_.grouped && query_.limit > 0) || !query_.partition.empty()) {
      return false;
    }
    if (query_.grouped) {
      bool alike = test.subject.filter.empty() || !aggregates();
      forAllTerms(frame_, [&](const Term& term) { alike &= !term.isAggregated() || term.path == test.subject.path; });
      return alike && !query_.groups.empty() && isGroupedBy(owner) &&
             std::ranges::all_of(query_.groups, [&](const Term& key) { return isDeterminedBy(key, owner, false); });
    }
    const auto restrictsCounted = [&](const Condition& other) {
      return &other != &test &&
             (testsAggregate(other) ? hashOf(other.subject) != hashOf(test.subject)
                                    : owner.isRow() && !other.owner && !isTime(context_, other.subject) &&
                                          isMany(owner.path, other.subject.path));
    };
    return frame_.groups.empty() && std::ranges::none_of(frame_.conditions, restrictsCounted) &&
           std::ranges::all_of(frame_.outputs, [&](const Term& term) { return isDeterminedBy(term, owner, false); }) &&
           std::ranges::all_of(frame_.order,
                               [&](const SortKey& key) { return isDeterminedBy(key.term, owner, false); });
  }

  void nestTests(Conditions& conditions) const {
    for (Condition& condition : conditions) {
      nestTests(condition.parts);
      if (!testsAggregate(condition)) {
        continue;
      }
      const bool byAbsence = admitsNone(condition);
      Query inner{.root = frame_.root, .outputs = {*condition.owner}, .groups = {*condition.owner}, .grouped = true};
      inner.conditions = std::exchange(condition.subject.filter, {});
      nestTests(inner.conditions);
      if (condition.query && condition.query->outputs.empty()) {
        Query average = inner;
        average.outputs = {condition.subject};
        average.outputs[0].overGroups = Aggregate::Average;
        condition.query = std::make_shared<const Query>(std::move(average));
      }
      inner.having = {condition};
      if (byAbsence) {
        negate(inner.having[0]);
      }
      condition = {.kind = ConditionKind::Among,
                   .negated = byAbsence,
                   .owner = inner.having[0].owner,
                   .query = std::make_shared<const Query>(inner)};
    }
  }

  bool placeTests() {
    const auto fits = [&](const Condition& condition) { return testsAggregate(condition) && fitsHaving(condition); };
    std::ranges::copy_if(frame_.conditions, std::back_inserter(query_.having), fits);
    for (const Condition& test : query_.having) {
      std::erase_if(frame_.conditions, [&](const Condition& other) { return hashOf(other) == hashOf(test); });
      addTerm(query_.groups, *test.owner);
      query_.grouped = true;
    }
    cost_ += costOfUnclearCounts(context_, frame_);
    nestTests(frame_.conditions);
    bool settled = true;
    forEachAggregate([&](Term& term) {
      nestTests(term.filter);
      settled &= settleConflicts(context_, {.root = frame_.root, .outputs = {rowOf(model_, frame_.root, term.path)}},
                                 term.filter, finishing_.saysBoth);
    });
    return settled;
  }

  template <class Visit>
  void forEachAggregate(const Visit& visit) {
    for (Term& output : frame_.outputs) {
      forAggregatesOf(output, visit);
    }
    for (SortKey& key : query_.order) {
      forAggregatesOf(key.term, visit);
    }
    for (Condition& test : query_.having) {
      forAggregatesOf(test.subject, visit);
    }
  }

  // What all the aggregates ask for goes to WHERE. So does what the superlative asks for, where no other disagrees.
  void hoistFilters() {
    std::vector<Term*> all;
    forEachAggregate([&](Term& term) { all.push_back(&term); });
    if (all.empty()) {
      return;
    }
    const Conditions picked = frame_.pick ? frame_.pick->key.term.filter : Conditions();
    for (Term* term : all) {
      term->filter = term->filter.empty() ? picked : term->filter;
    }
    for (const Condition& condition : Conditions(all[0]->filter)) {
      const auto isIt = [hash = hashOf(condition)](const Condition& other) { return hashOf(other) == hash; };
      if (std::ranges::all_of(all, [&](const Term* term) { return std::ranges::any_of(term->filter, isIt); })) {
        std::ranges::for_each(all, [&](Term* term) { std::erase_if(term->filter, isIt); });
        addConditions(frame_.conditions, {condition});
      }
    }
  }

  // Claims are made on shipments. So "claims by dealer that was shipped X" are those on the shipments of X.
  void followOwnRows() {
    const auto fact = std::ranges::find_if(frame_.outputs, &Term::isAggregated);
    if (fact == frame_.outputs.end() || query_.groups.size() != 1 || !query_.groups[0].isRow() ||
        isMany(fact->path, query_.groups[0].path)) {
      return;
    }
    const Path& key = query_.groups[0].path;
    for (Condition& condition : frame_.conditions) {
      const Path way = between(key, condition.subject.path);
      if (condition.kind > ConditionKind::InClass || condition.owner || way.empty() || !goesDown(way[0])) {
        continue;
      }
      for (const int link : model_.tables[tableAt(model_, frame_.root, fact->path)].parents) {
        if (model_.links[link].parent == linkOf(model_, way[0]).child &&
            model_.links[link].parent != model_.links[link].child) {
          condition.subject.path = followed(fact->path, upward(link) + way.substr(1));
        }
      }
    }
  }

  const Context& context_;
  const Model& model_;
  Frame frame_;
  const Finishing& finishing_;
  Query query_;
  double cost_ = 0;
};

}  // namespace

std::optional<Finished> finish(const Context& context, Frame frame, const Finishing& finishing) {
  return Finisher(context, std::move(frame), finishing).run();
}

}  // namespace coa::reader
