#include "reader/meaning/oddities.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/joining.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// What is counted for each value of a column says little about the other columns of a row.
double costOfOddOwners(const Context& context, const Frame& frame) {
  double cost = 0;
  for (const Condition& condition : frame.conditions) {
    const auto isOther = [&](const Term& output) { return output.isPlain() && !samePlace(output, *condition.owner); };
    if (condition.kind == ConditionKind::Among && condition.query->grouped && condition.owner->isPlain()) {
      cost += std::ranges::any_of(frame.outputs, isOther) || namesRow(context, *condition.owner) ? 0.45 : 0;
    }
  }
  return cost;
}

// "the budget per agent" of a team, "the most tickets per seat" and "cost per hour" divide, and do not group.
double costOfRates(const Context& context, const Frame& frame, const Query& query) {
  const auto divides = [&](const Term& key) {
    const auto isSharedOut = [&](const Term& figure) {
      return isAdditive(context, figure) && isToMany(context.model, between(figure.path, key.path));
    };
    const bool isMeasure = key.isPlain() && context.columnOf(key).isMeasure();
    const bool isQuantity = isMeasure && (isAdditive(context, key) || context.columnOf(key).unit);
    return std::ranges::any_of(frame.outputs, isSharedOut) ||
           (isQuantity && std::ranges::count(frame.outputs, Aggregate::Sum, &Term::aggregate) > 0) ||
           (frame.pick && (isSharedOut(frame.pick->key.term) || (isMeasure && hasTerm(query.partition, key))));
  };
  return frame.isBreakdown && std::ranges::any_of(frame.groups, divides) ? 1.5 : 0;
}

// Few ask for a value that they have just given, or about the other sales of what a sale sold.
double costOfDetours(const Context& context, const Frame& frame) {
  double cost = 0;
  const Term& first = frame.outputs[0];
  for (const Condition& test : frame.conditions) {
    if (test.kind != ConditionKind::Test) {
      continue;
    }
    const bool isGiven = frame.outputs.size() == 1 && first.isPlain() && samePlace(first, test.subject) &&
                         test.op == Op::Equal && !test.negated && test.values.size() == 1 &&
                         test.values[0].kind == ConstantKind::Text &&
                         (frame.isLoose || frame.isPlural || !namesRow(context, first));
    const Path way = between(first.path, test.subject.path);
    const bool isSibling = way.size() == 2 && !goesDown(way[0]) && way[1] == opposite(way[0]);
    cost += (isGiven ? (frame.isPlural ? 1.2 : 0.4) : 0) + (isSibling ? 0.1 : 0);
  }
  return cost;
}

// A bare "name" is that of something that the question speaks of.
double costOfUnownedNames(const Frame& frame) {
  double cost = 0;
  const auto charge = [&](const Term& name) {
    bool isSpokenOf = !name.isGeneric;
    forAllTerms(frame, [&](const Term& term) { isSpokenOf |= term.path == name.path && !term.isGeneric; });
    cost += isSpokenOf ? 0 : 1;
  };
  forAllTerms(frame, charge);
  return cost;
}

// "the share of orders in 2024 by region" hardly asks how many of each region's were in 2024.
double costOfPeriodShares(const Context& context, const Frame& frame, const Query& query) {
  const auto isOfPeriod = [&](const Term& output) {
    return !output.operands.empty() && output.operation != '-' && !query.groups.empty() &&
           output.operands[1].filter.empty() && output.operands[0].filter.size() == 1 &&
           isTime(context, output.operands[0].filter[0].subject);
  };
  return 0.6 * static_cast<double>(std::ranges::count_if(frame.outputs, isOfPeriod));
}

// "the total weight of Gearbox ordered" is the weight times a quantity, and not the sum over one item.
double costOfSumsOfOne(const Context& context, const Frame& frame) {
  const Term& sum = frame.outputs[0];
  const auto namesOne = [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && test.values.size() == 1 &&
           test.subject.path == sum.path && namesRow(context, test.subject);
  };
  const auto isOfMany = [&](const Condition& other) {
    return isToMany(context.model, between(sum.path, other.subject.path));
  };
  const bool isOdd = sum.kind == TermKind::Column && sum.aggregate == Aggregate::Sum &&
                     std::ranges::any_of(frame.conditions, namesOne) && std::ranges::any_of(frame.conditions, isOfMany);
  return isOdd ? 1.5 : 0;
}

// "the quantity ordered by item" is not a column of bare numbers, sorted by items that it does not show.
double costOfBareSorting(const Context& context, const Frame& frame) {
  if (!frame.isField() || frame.isPlural || !isAdditive(context, frame.outputs[0]) || frame.order.size() != 1) {
    return 0;
  }
  const Term& key = frame.order[0].term;
  return namesRow(context, key) || (key.isPlain() && !context.columnOf(key).isMeasure() && !isTime(context, key)) ? 1.5
                                                                                                                  : 0;
}

// An order's total is not that of any one of its items, and "the total duration of bookings" is not that of the
// classes that have any, each taken once.
bool borrowsFigure(const Context& context, const Frame& frame, const Query& query) {
  const Model& model = context.model;
  bool isBorrowed = false;
  forAllTerms(frame, [&](const Term& figure) {
    const bool isSum = figure.aggregate == Aggregate::Sum;
    if (figure.kind != TermKind::Column || (!isSum && figure.aggregate != Aggregate::Average)) {
      return;
    }
    const auto repeatsIt = [&](const Term& key) {
      const Path way = between(figure.path, key.path);
      return isToMany(model, way) &&
             (isNameless(model, context.columnOf(figure).table) || std::ranges::all_of(way, goesDown));
    };
    isBorrowed |= isSum && std::ranges::any_of(query.groups, repeatsIt);
    isBorrowed |= frame.thing && isToMany(model, between(figure.path, *frame.thing)) &&
                  recordsEvents(model, tableAt(model, frame.root, *frame.thing));
  });
  return isBorrowed;
}

// "the average quantity per order" is that of the orders' totals, and hardly one average for each order.
double costOfAveragesWithin(const Context& context, const Frame& frame, const Query& query) {
  Term measure = frame.outputs[0];
  const bool isAverage = std::exchange(measure.aggregate, Aggregate::None) == Aggregate::Average;
  const bool isPerEvent = frame.isBreakdown && query.groups.size() == 1 && query.groups[0].isRow() &&
                          recordsEvents(context.model, query.groups[0].id);
  return isAverage && isPerEvent && isAdditive(context, measure) ? 0.5 : 0;
}

bool saysInForce(const Context& context, const Condition& test) {
  if (test.kind != ConditionKind::Test || !test.subject.isPlain()) {
    return false;
  }
  const Column& column = context.columnOf(test.subject);
  return (column.isFlag && hasAnyOf(column.words, lore().inForce)) ||
         std::ranges::any_of(test.values,
                             [](const Constant& value) { return lore().inForce.contains(glued(wordsOf(value.text))); });
}

// "active leases in 2024" were in force then. They are not those that began then and are active today.
bool datesState(const Context& context, const Frame& frame, const Finishing& finishing) {
  Conditions tests = frame.conditions;
  forAllTerms(frame, [&](const Term& term) { addConditions(tests, term.filter); });
  for (std::size_t i = 0; i < tests.size(); ++i) {
    addConditions(tests, tests[i].parts);
  }
  std::set<int> named = finishing.namedColumns;
  if (context.earlier) {
    forAllTerms(*context.earlier, [&](const Term& term) { named.insert(term.isPlain() ? term.id : -1); });
  }
  const auto isTimeOfState = [&](const Term& time) {
    return time.isPlain() && isTime(context, time) && !context.columnOf(time).isBirth && !named.contains(time.id) &&
           std::ranges::any_of(tests, [&](const Condition& test) {
             return test.subject.path == time.path && saysInForce(context, test);
           });
  };
  return std::ranges::any_of(frame.groups, isTimeOfState) ||
         std::ranges::any_of(tests, isTimeOfState, &Condition::subject);
}

// Those who "attended Yoga" are not all who booked it, where a booking says whether it was attended.
bool passesOverFlag(const Context& context, const Frame& frame, int flag) {
  bool isTested = false;
  bool isOnTheWay = false;
  forAllTerms(frame, [&](const Term& term) {
    isTested |= term.kind == TermKind::Column && term.id == flag;
    for (std::size_t hops = 0; hops <= term.path.size(); ++hops) {
      isOnTheWay |= tableAt(context.model, frame.root, term.path.substr(0, hops)) == context.model.columns[flag].table;
    }
  });
  return isOnTheWay && !isTested;
}

// "passengers by destination country" are not grouped by those of their origins that are also some destination.
bool swapsRole(const Model& model, const Frame& frame, const std::set<int>& named) {
  std::set<std::pair<Path, int>> ends;  // A row, and a link that refers to it.
  forAllTerms(frame, [&](const Term& term) {
    for (std::size_t i = 0; i < term.path.size(); ++i) {
      ends.emplace(term.path.substr(0, goesDown(term.path[i]) ? i : i + 1), term.path[i] / 2);
    }
  });
  return std::ranges::any_of(ends, [&](const auto& said) {
    return named.contains(said.second) && std::ranges::any_of(ends, [&](const auto& end) {
             return end.first == said.first && !named.contains(end.second) &&
                    model.links[end.second].child == model.links[said.second].child;
           });
  });
}

}  // namespace

bool misreads(const Context& context, const Frame& frame, const Query& query, const Finishing& finishing) {
  const auto isPassedOver = [&](int flag) { return passesOverFlag(context, frame, flag); };
  return borrowsFigure(context, frame, query) || datesState(context, frame, finishing) ||
         std::ranges::any_of(finishing.flagsAsVerbs, isPassedOver);
}

// "scored under 60 in at least 2 courses" may count all of a student's courses, or only those.
double costOfUnclearCounts(const Context& context, const Frame& frame) {
  double cost = 0;
  for (const Condition& count : frame.conditions) {
    if (!testsAggregate(count) || !count.owner->isRow()) {
      continue;
    }
    const auto isOnItsWay = [&](const Condition& test) {
      return test.kind == ConditionKind::Test && !test.owner &&
             isToMany(context.model, sharedStart(between(count.owner->path, test.subject.path),
                                                 between(count.owner->path, count.subject.path)));
    };
    cost += std::ranges::any_of(frame.conditions, isOnItsWay) ? 0.8 : 0;
  }
  return cost;
}

// "hours of Kim on Apollo" are on that project, and not all the hours of a Kim who leads it.
double costOfBypassedLinks(const Context& context, const Frame& frame, const Finishing& finishing) {
  const Model& model = context.model;
  std::set<int> named = finishing.namedLinks;
  if (context.earlier) {
    forAllTerms(*context.earlier,
                [&](const Term& term) { std::ranges::for_each(term.path, [&](Hop hop) { named.insert(hop / 2); }); });
  }
  const auto isUnsaidRole = [&](Hop hop) { return !linkOf(model, hop).role.empty() && !named.contains(hop / 2); };
  const auto bypasses = [&](const Path& from, const Term& term) {
    const int table = tableAt(model, frame.root, from);
    const bool isGroup = hasTerm(frame.groups, term);
    for (Path way = between(from, term.path); way.size() > 1 && !goesDown(way[0]); way.pop_back()) {
      const auto leadsThere = [&](int link) {
        return model.links[link].parent == tableAt(model, table, way) && model.links[link].role.empty();
      };
      if ((std::ranges::any_of(way, isUnsaidRole) || (isGroup && isToMany(model, way))) &&
          std::ranges::any_of(model.tables[table].parents, leadsThere)) {
        return true;
      }
    }
    return false;
  };
  bool isFound = false;
  forAllTerms(frame, [&](const Term& fact) {
    if (fact.isAggregated() || hasTerm(frame.outputs, fact)) {
      forAllTerms(frame, [&](const Term& term) { isFound |= bypasses(fact.path, term); });
    }
  });
  return (isFound ? 0.8 : 0) + (swapsRole(model, frame, finishing.namedLinks) ? 0.4 : 0);
}

double costOfOddFigures(const Context& context, const Frame& frame, const Query& query) {
  return costOfPeriodShares(context, frame, query) + costOfOddOwners(context, frame) +
         costOfRates(context, frame, query) + costOfAveragesWithin(context, frame, query);
}

double costOfOddOutputs(const Context& context, const Frame& frame) {
  return costOfUnownedNames(frame) + costOfDetours(context, frame) + costOfSumsOfOne(context, frame) +
         costOfBareSorting(context, frame);
}

// The whole is the sum of the groups only where none is dropped and no row is in two.
bool sharesAddUp(const Context& context, const Frame& frame, const Query& query) {
  return std::ranges::all_of(frame.outputs, [&](const Term& output) {
    const auto repeats = [&](const Term& key) { return isToMany(context.model, between(output.path, key.path)); };
    return !output.isShareOfTotal() ||
           (query.having.empty() && std::ranges::none_of(query.groups, repeats) &&
            std::ranges::none_of(frame.conditions, [](const Condition& own) { return own.owner.has_value(); }));
  });
}

// "who placed their first order in 2024" is not about the first of all orders, unless one owner is named.
bool ranksAllOwnersTogether(const Context& context, const Frame& frame, const Query& query) {
  const auto picks = [](const Condition& own) { return own.query && own.query->limit > 0; };
  const auto namesOne = [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.values.size() == 1 && namesRow(context, test.subject);
  };
  return std::ranges::none_of(frame.conditions, namesOne) &&
         (std::ranges::any_of(frame.conditions, picks) ||
          (frame.pick && query.partition.empty() &&
           isToMany(context.model, between(mainPathOf(frame), frame.pick->key.term.path))));
}

}  // namespace coa::reader
