#include "reader/meaning/finish.h"

#include <algorithm>

#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

bool testsAggregate(const Condition& condition) {
  return condition.kind == ConditionKind::Test && condition.subject.isAggregated();
}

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
  Finisher(const Context& context, Frame frame, Finishing finishing)
      : context_(context), model_(context.model), frame_(std::move(frame)), finishing_(finishing) {}

  std::optional<Finished> run() && {
    if (frame_.outputs.empty() || (frame_.needsGroups && frame_.groups.empty()) || deniesWhatItShows() ||
        !narrowDenials() || !resolveCounts() || !resolveMeasures() || lacksFigure() || !resolveLimit() ||
        !placePick() || !settleConflicts(context_, frame_, frame_.conditions, finishing_.saysBoth) || !group() ||
        !placeTests()) {
      return std::nullopt;
    }
    if (!sharesAddUp() || ranksAllOwnersTogether()) {
      return std::nullopt;
    }
    chargeOddOwners();
    chargeRates();
    hoistFilters();
    followOwnRows();
    if (!finishing_.isInner) {
      chargeUnownedNames();
      chargeDetours();
      show();
    }
    query_.root = frame_.root;
    query_.decimals = frame_.decimals;
    query_.asksWhether = frame_.asksWhether;
    query_.outputs = std::move(frame_.outputs);
    query_.conditions = std::move(frame_.conditions);
    query_.distinct = (frame_.distinct || asksForValues()) && !query_.grouped;
    return Finished{std::move(query_), cost_};
  }

 private:
  bool aggregates() const { return std::ranges::any_of(frame_.outputs, &Term::isAggregated); }
  bool isMany(const Path& from, const Path& to) const { return isToMany(model_, between(from, to)); }
  Term rowOf(const Path& path) const { return rowAt(path, tableAt(model_, frame_.root, path)); }

  // "Which plans have no urgent tickets?" is about each plan, and not about each row that has one.
  bool asksForValues() const {
    return query_.outputs.size() == 1 && query_.outputs[0].isPlain() && query_.order.empty() &&
           std::ranges::any_of(query_.conditions, [&](const Condition& own) {
             return own.kind == ConditionKind::Scope && samePlace(*own.owner, query_.outputs[0]);
           });
  }

  // "the agents of teams with no agents"
  bool deniesWhatItShows() const {
    return std::ranges::any_of(frame_.conditions, [&](const Condition& denial) {
      const auto isShown = [&](const Condition& part) {
        return part.kind == ConditionKind::Present && std::ranges::any_of(frame_.outputs, [&](const Term& output) {
                 return between(denial.owner->path, output.path)
                     .starts_with(between(denial.owner->path, part.subject.path));
               });
      };
      return denial.kind == ConditionKind::Scope && denial.negated && std::ranges::all_of(denial.parts, isShown);
    });
  }

  // "have not ordered anything in 2025" denies only the orders of that year. Anything else that is asked of rows
  // which are denied altogether holds of nobody.
  bool narrowDenials() {
    const auto isPresence = [](const Condition& part) { return part.kind == ConditionKind::Present; };
    Conditions& all = frame_.conditions;
    for (auto denial = all.begin(); denial != all.end(); ++denial) {
      if (denial->kind != ConditionKind::Scope || !denial->negated || denial->parts.size() != 1 ||
          !isPresence(denial->parts[0])) {
        continue;
      }
      const Path owner = denial->owner->path;
      const Path denied = between(owner, denial->parts[0].subject.path);
      const auto isDenied = [&](const Condition& other) {
        return other.kind <= ConditionKind::Test && !other.owner && !denied.empty() &&
               between(owner, other.subject.path).starts_with(denied);
      };
      if (const auto test = std::ranges::find_if(all, isDenied); test != all.end()) {
        if (isPresence(*test) || !isTime(context_, test->subject) || std::ranges::count_if(all, isDenied) > 1) {
          return false;
        }
        denial->parts.push_back(std::move(*test));
        all.erase(test);
        return narrowDenials();
      }
    }
    return true;
  }

  bool lacksFigure() const {
    return finishing_.saysHowMany && std::ranges::none_of(frame_.outputs, [&](Term term) {
             return !isTime(context_, term) && makeNumeric(context_, term);
           });
  }

  // "who placed their first order in 2024" is not about the first of all orders, unless one owner is named.
  bool ranksAllOwnersTogether() const {
    const auto picks = [](const Condition& own) { return own.query && own.query->limit > 0; };
    const auto namesOne = [&](const Condition& test) {
      return test.kind == ConditionKind::Test && test.values.size() == 1 && namesRow(context_, test.subject);
    };
    return finishing_.saysOwnBest && std::ranges::none_of(frame_.conditions, namesOne) &&
           (std::ranges::any_of(frame_.conditions, picks) ||
            (frame_.pick && query_.partition.empty() && isMany(mainPathOf(frame_), frame_.pick->key.term.path)));
  }

  // The whole is the sum of the groups only where none is dropped and no row is in two.
  bool sharesAddUp() {
    return std::ranges::all_of(frame_.outputs, [&](const Term& output) {
      // "the share of orders in 2024 by region" hardly asks how many of each region's were in 2024.
      const bool isOfPeriod = !output.operands.empty() && output.operation != '-' && !query_.groups.empty() &&
                              output.operands[1].filter.empty() && output.operands[0].filter.size() == 1 &&
                              isTime(context_, output.operands[0].filter[0].subject);
      cost_ += isOfPeriod ? 0.6 : 0;
      const auto repeats = [&](const Term& key) { return isMany(output.path, key.path); };
      return !output.isShareOfTotal() ||
             (query_.having.empty() && std::ranges::none_of(query_.groups, repeats) &&
              std::ranges::none_of(frame_.conditions, [](const Condition& own) { return own.owner.has_value(); }));
    });
  }

  // What is counted for each value of a column says little about the other columns of a row.
  void chargeOddOwners() {
    for (const Condition& condition : frame_.conditions) {
      const auto isOther = [&](const Term& output) { return output.isPlain() && !samePlace(output, *condition.owner); };
      if (condition.kind == ConditionKind::Among && condition.query->grouped && condition.owner->isPlain()) {
        cost_ += std::ranges::any_of(frame_.outputs, isOther) || namesRow(context_, *condition.owner) ? 0.45 : 0;
      }
    }
  }

  // "the budget per agent" of a team and "the most tickets per seat" divide, and do not group.
  void chargeRates() {
    const auto divides = [&](const Term& key) {
      const auto isSharedOut = [&](const Term& figure) {
        return isAdditive(context_, figure) && isMany(figure.path, key.path);
      };
      const bool isMeasure = key.isPlain() && context_.columnOf(key).isMeasure();
      return std::ranges::any_of(frame_.outputs, isSharedOut) ||
             (frame_.pick && (isSharedOut(frame_.pick->key.term) || (isMeasure && hasTerm(query_.partition, key))));
    };
    cost_ += frame_.isBreakdown && std::ranges::any_of(frame_.groups, divides) ? 1.3 : 0;
  }

  bool resolveCounts() {
    std::optional<Term> count;
    forAllTerms(std::as_const(frame_),
                [&](const Term& term) { count = !count && term.aggregate == Aggregate::Count ? term : count; });
    const auto plain = std::ranges::find_if(frame_.outputs, [](const Term& term) { return !term.isAggregated(); });
    forAllTerms(frame_, [&](Term& term) {
      if (term.kind != TermKind::SomeCount) {
        return;
      }
      if (!count) {
        count = rowOf(frame_.thing.value_or(plain == frame_.outputs.end() ? term.path : plain->path));
        count->aggregate = Aggregate::Count;
        cost_ += 0.2;
      }
      term = *count;
    });
    for (Term& output : std::exchange(frame_.outputs, {})) {
      addTerm(frame_.outputs, std::move(output));
    }
    return true;
  }

  // Whether the question asks for the measure by something that has many of them.
  bool isBrokenDown(const Term& measure) const {
    const auto hasMany = [&](const Term& key) {
      return namesRow(context_, key) ? isMany(key.path, measure.path) : !samePlace(key, measure);
    };
    const auto onSameRow = [&](const Term& other) { return other.path == measure.path && namesRow(context_, other); };
    if (std::ranges::any_of(frame_.outputs, onSameRow) || std::ranges::any_of(frame_.groups, onSameRow)) {
      return false;
    }
    if (frame_.pick) {
      return frame_.pick->key.term.aggregate == Aggregate::Sum && samePlace(frame_.pick->key.term, measure);
    }
    return std::ranges::any_of(frame_.groups, hasMany) ||
           (frame_.outputs.size() == 1 && (measure.isTally || isTotalOfPeriod(measure)));
  }

  // "the refund amount last month" is one figure, as "the refund amounts" and "the unit cost" are not.
  bool isTotalOfPeriod(const Term& measure) const {
    const Words& words = context_.columnOf(measure).words;
    const auto isPeriod = [&](const Condition& test) {
      return test.kind == ConditionKind::Test && test.op != Op::Known && isTime(context_, test.subject) &&
             !context_.columnOf(test.subject).isBirth && context_.columnOf(test.subject).timeCost < 0.65 &&
             !isMany(measure.path, test.subject.path);
    };
    const auto namesOne = [&](const Condition& test) {
      return test.kind == ConditionKind::Test && test.subject.path == measure.path && namesRow(context_, test.subject);
    };
    return !frame_.isPlural && !frame_.distinct && frame_.order.empty() && frame_.limit == 0 && !finishing_.saysList &&
           !finishing_.isInner && !hasAnyOf(words, lore().intensive) &&
           std::ranges::any_of(frame_.conditions, isPeriod) && std::ranges::none_of(frame_.conditions, namesOne);
  }

  // "tickets by channel" counts them. "List tickets by channel" and "tickets by number" only say how to arrange them.
  bool resolveBreakdown() {
    Term& rows = frame_.outputs[0];
    const bool isArrangement = std::ranges::any_of(frame_.groups, [&](const Term& key) {
      return key.isPlain() && key.grain == Grain::None &&
             (context_.columnOf(key).isMeasure() || context_.columnOf(key).kind == ValueKind::Time ||
              (key.path == rows.path && namesRow(context_, key)));
    });
    const bool isCounted = model_.tables[rows.id].rowCountMetric >= 0 || frame_.needsGroups;
    if (isCounted || !(isArrangement || finishing_.saysList || frame_.isUniversal || frame_.limit > 0)) {
      if (!isCounted && !takeAmount(context_, frame_)) {
        return false;
      }
      rows.aggregate = rows.isRow() ? Aggregate::Count : Aggregate::Sum;
      cost_ += isCounted ? 0 : 0.1;
      return true;
    }
    if (frame_.order.empty()) {
      std::ranges::transform(frame_.groups, std::back_inserter(frame_.order),
                             [](const Term& key) { return SortKey{key}; });
    }
    return frame_.limit == 0;
  }

  // "the average goals per match" is over matches, and "the most tickets of any account" is by account.
  void settleAverages() {
    const Term& first = frame_.outputs[0];
    const auto isOverRows = [&](const Term& output) {
      return output.aggregate == Aggregate::Average && output.overGroups == Aggregate::None &&
             output.path == first.path;
    };
    if (frame_.isBreakdown && std::ranges::all_of(frame_.outputs, isOverRows)) {
      std::erase_if(frame_.groups, [&](const Term& key) { return key.isRow() && key.path == first.path; });
    }
    const auto isOwner = [&](const Condition& own) {
      return own.kind == ConditionKind::Present && own.subject.path != first.path &&
             !isMany(first.path, own.subject.path);
    };
    if (first.overGroups != Aggregate::None && frame_.groups.empty() &&
        std::ranges::count_if(frame_.conditions, isOwner) == 1) {
      const Path path = std::ranges::find_if(frame_.conditions, isOwner)->subject.path;
      const auto namesIt = [&](const Condition& test) {
        return test.kind == ConditionKind::Test && test.subject.path == path && namesRow(context_, test.subject);
      };
      if (std::ranges::none_of(frame_.conditions, namesIt)) {
        frame_.groups.push_back(rowOf(path));
        cost_ += 0.2;
      }
    }
  }

  bool resolveMeasures() {
    for (Term& output : frame_.outputs) {
      if (isAdditive(context_, output) && isBrokenDown(output)) {
        output.aggregate = Aggregate::Sum;
      }
      output.isTally = false;
    }
    for (SortKey& key : frame_.order) {
      const auto shown =
          std::ranges::find_if(frame_.outputs, [&](const Term& term) { return samePlace(term, key.term); });
      if (!key.term.isAggregated() && shown != frame_.outputs.end()) {
        key.term = key.term.asNumber && !shown->isAggregated() ? key.term : *shown;
      } else if (isAdditive(context_, key.term) && isMany(mainPathOf(frame_), key.term.path)) {
        key.term.aggregate = Aggregate::Sum;
      }
      key.term.isTally = false;
    }
    settleAverages();
    return !frame_.isThing() || !frame_.isBreakdown || frame_.pick || resolveBreakdown();
  }

  // "the top 5" needs something to be top by.
  bool resolveLimit() {
    extremeAsPick();
    if (frame_.limit > 0 && !frame_.pick && frame_.order.empty()) {
      std::vector<Term> measures;
      std::ranges::copy_if(frame_.outputs, std::back_inserter(measures), [&](const Term& term) {
        return term.isAggregated() || (term.isPlain() && context_.columnOf(term).isMeasure());
      });
      if (measures.size() != 1 || (measures[0].isAggregated() && frame_.outputs.size() + frame_.groups.size() == 1)) {
        return false;
      }
      frame_.pick = Pick{{measures[0], !frame_.fromBottom}};
    }
    Frame head = frame_;
    return adopt(context_, head, frame_);
  }

  // "the highest price and the name" asks for the row that has it.
  void extremeAsPick() {
    const auto extreme = std::ranges::find_if(frame_.outputs, &Term::isAggregated);
    if (frame_.pick || !frame_.groups.empty() || frame_.outputs.size() < 2 ||
        std::ranges::count_if(frame_.outputs, &Term::isAggregated) != 1 || !extreme->filter.empty() ||
        (extreme->aggregate != Aggregate::Maximum && extreme->aggregate != Aggregate::Minimum)) {
      return;
    }
    const bool descending = extreme->aggregate == Aggregate::Maximum;
    extreme->aggregate = Aggregate::None;
    frame_.pick = Pick{{*extreme, descending}, rowOf(extreme->path)};
    cost_ += 0.3;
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
    const bool onlyAggregates = std::ranges::all_of(frame_.outputs, &Term::isAggregated) && !isGroup;
    const bool sortsOtherwise = frame_.limit > 1 && std::ranges::any_of(frame_.order, [&](const SortKey& key) {
                                  return !samePlace(key.term, measure) || key.descending != frame_.pick->key.descending;
                                });
    if (onlyAggregates || sortsOtherwise || !std::ranges::all_of(frame_.outputs, belongs)) {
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
    addTerm(query_.groups, isRow ? rowOf(output.path) : output);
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

  // "scored under 60 in at least 2 courses" may count all of a student's courses, or only those.
  void chargeUnclearCounts() {
    for (const Condition& count : frame_.conditions) {
      if (!testsAggregate(count) || !count.owner->isRow()) {
        continue;
      }
      const auto isOnItsWay = [&](const Condition& test) {
        return test.kind == ConditionKind::Test && !test.owner &&
               isToMany(model_, sharedStart(between(count.owner->path, test.subject.path),
                                            between(count.owner->path, count.subject.path)));
      };
      cost_ += std::ranges::any_of(frame_.conditions, isOnItsWay) ? 0.8 : 0;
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
    chargeUnclearCounts();
    nestTests(frame_.conditions);
    bool settled = true;
    forEachAggregate([&](Term& term) {
      nestTests(term.filter);
      settled &= settleConflicts(context_, {.root = frame_.root, .outputs = {rowOf(term.path)}}, term.filter,
                                 finishing_.saysBoth);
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

  // Few ask for a value that they have just given, or about the other sales of what a sale sold.
  void chargeDetours() {
    const Term& first = frame_.outputs[0];
    for (const Condition& test : frame_.conditions) {
      if (test.kind != ConditionKind::Test) {
        continue;
      }
      const bool isGiven = frame_.outputs.size() == 1 && first.isPlain() && samePlace(first, test.subject) &&
                           test.op == Op::Equal && !test.negated && test.values.size() == 1 &&
                           test.values[0].kind == ConstantKind::Text && (frame_.isLoose || !namesRow(context_, first));
      const Path way = between(first.path, test.subject.path);
      const bool isSibling = way.size() == 2 && !goesDown(way[0]) && way[1] == opposite(way[0]);
      cost_ += (isGiven ? 0.4 : 0) + (isSibling ? 0.1 : 0);
    }
  }

  // A bare "name" is that of something that the question speaks of.
  void chargeUnownedNames() {
    const auto charge = [&](const Term& name) {
      bool isSpokenOf = !name.isGeneric;
      forAllTerms(std::as_const(frame_),
                  [&](const Term& term) { isSpokenOf |= term.path == name.path && !term.isGeneric; });
      cost_ += isSpokenOf ? 0 : 1;
    };
    forAllTerms(std::as_const(frame_), charge);
  }

  // Adds what a reader of the result needs beside what was asked for: the groups, and what was ranked by.
  void show() {
    const bool showsMany = frame_.outputs.size() > 1 || query_.grouped || query_.limit > 0;
    if (frame_.outputs[0].overGroups != Aggregate::None) {
      return;
    }
    std::vector<Term> keys;
    for (const Term& key : frame_.groups) {
      const auto showsIt = [&](const Term& term) {
        return !term.isAggregated() &&
               (key.isRow() ? term.path == key.path && (!query_.grouped || namesRow(context_, term))
                            : samePlace(term, key));
      };
      const auto namesIt = [&](const Term& term) { return term.path == key.path && namesRow(context_, term); };
      if (std::ranges::none_of(frame_.outputs, showsIt)) {
        keys.push_back(key);
      } else if (key.isRow() && !model_.tables[key.id].shown.empty() && frame_.groups.size() == 1 && !frame_.pick &&
                 !frame_.distinct && std::ranges::none_of(frame_.outputs, namesIt)) {
        keys.push_back(key);
        keys.back().detail = Detail::Name;
      }
    }
    addNamesAsked(keys);
    frame_.outputs.insert(frame_.outputs.begin(), keys.begin(), keys.end());
    const bool showsRow = std::ranges::any_of(frame_.outputs, &Term::isRow);
    if (!query_.order.empty() && (frame_.pick || showsRow) && (!frame_.distinct || query_.grouped)) {
      addTerm(frame_.outputs, query_.order[0].term);
    }
    chooseDetail(showsMany || !keys.empty());
  }

  // "the price of Chai and Chang" has to say which is which.
  void addNamesAsked(std::vector<Term>& keys) const {
    const auto isUnnamed = [&](const Term& output) { return output.isPlain() && !namesRow(context_, output); };
    if (query_.grouped || frame_.distinct || !keys.empty() || !std::ranges::all_of(frame_.outputs, isUnnamed)) {
      return;
    }
    for (const Condition& test : frame_.conditions) {
      if (test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && test.values.size() > 1 &&
          test.subject.isPlain() && test.subject.path == frame_.outputs[0].path && namesRow(context_, test.subject)) {
        addTerm(keys, test.subject);
      }
    }
  }

  void chooseDetail(bool showsMany) {
    for (Term& output : frame_.outputs) {
      if (output.isRow() && output.detail == Detail::NameAndKey) {
        const Table& table = model_.tables[output.id];
        output.detail = table.shown.empty()                          ? (showsMany ? Detail::Key : Detail::Everything)
                        : table.shown.size() > 1 && query_.limit > 0 ? Detail::Name
                                                                     : output.detail;
      }
    }
  }

  const Context& context_;
  const Model& model_;
  Frame frame_;
  Finishing finishing_;
  Query query_;
  double cost_ = 0;
};

}  // namespace

std::optional<Finished> finish(const Context& context, Frame frame, Finishing finishing) {
  return Finisher(context, std::move(frame), finishing).run();
}

}  // namespace coa::reader
