// The actions that put noun phrases side by side: lists, ratios, contrasts and second sentences.

#include <algorithm>

#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

bool testSamePlace(const Frame& left, const Frame& right) {
  const Condition& first = left.conditions.back();
  const Condition& second = right.conditions.back();
  return first.kind == ConditionKind::Test && second.kind == ConditionKind::Test &&
         samePlace(first.subject, second.subject);
}

// "France or Germany", "a cat and a dog": things of one table, told apart by one column.
void joinThings(const Step& step) {
  const Frame& left = step.frame(0);
  const Frame& right = step.frame(1);
  if (!left.isThing() || !right.isThing() || left.root != right.root || left.pick || right.pick ||
      left.conditions.size() < 2 || right.conditions.size() < 2) {
    return;
  }
  Frame frame = left;
  frame.isValue = left.isValue && right.isValue;
  const bool continuesList = !step.sense().has(Both) && right.conditions.back().values.size() > 1;
  if (step.sense().has(Alternative) || continuesList || left.conditions.size() > 2 || right.conditions.size() > 2) {
    std::vector<Conditions> alternatives = {left.conditions, right.conditions};
    std::ranges::for_each(alternatives, [](Conditions& all) { all.erase(all.begin()); });
    frame.conditions = {left.conditions[0], alternativesOf(std::move(alternatives))};
    const bool isAlike = testSamePlace(left, right);
    if (isAlike || step.sense().has(Alternative)) {
      // "not cancelled or pending" mostly denies both.
      const bool splitsDenial = left.conditions.back().negated && !right.conditions.back().negated;
      step.give(std::move(frame), splitsDenial ? Price{0.6, 1.0} : Price{isAlike ? 0 : 0.3});
    }
  } else if (testSamePlace(left, right)) {
    addConditions(frame.conditions, right.conditions);
    step.give(std::move(frame));
  }
}

// From the frame's rows to those of the same table for which they have a role, as managers do. Otherwise empty.
Path wayToPeers(const Model& model, const Frame& frame) {
  const auto role = std::ranges::find_if(frame.conditions, [&](const Condition& own) {
    const Path& path = own.subject.path;
    return own.kind == ConditionKind::Present && path.size() == 1 && goesDown(path[0]) &&
           linkOf(model, path.back()).child == linkOf(model, path.back()).parent;
  });
  return role == frame.conditions.end() ? Path() : role->subject.path;
}

// Both frames as one, with the outputs of the second after those of the first.
std::vector<Priced<Frame>> sideBySide(const Context& context, Frame left, Frame right, bool sharesRows = false) {
  std::vector<Priced<Frame>> results;
  const bool areApart = onlyAggregates(left) && onlyAggregates(right);
  // The period of "the ratio of refunds to orders last month" is hardly that of the orders alone.
  const auto isPeriod = [&](const Condition& test) { return !test.values.empty() && isTime(context, test.subject); };
  const bool splitsPeriod =
      areApart && left.isBare() && left.root != right.root && std::ranges::any_of(right.conditions, isPeriod);
  if (areApart && !sharesRows && left.groups.empty() && !left.pick) {
    seal(left);
  }
  if (areApart && right.groups.empty() && !right.pick) {
    seal(right);
  }
  // "each sailor's name and their mentor's name" are those of two sailors.
  const Path toPeers = wayToPeers(context.model, right);
  const bool haveOtherRoles = toPeers != wayToPeers(context.model, left);
  const Price lost{0.6, haveOtherRoles ? 1.5 : 0};  // Where two outputs turn out to be one.
  if (haveOtherRoles && !toPeers.empty() && left.thing && left.root == right.root && !areApart) {
    right.port = toPeers;
  }
  std::vector<Joined> joins = joinsOf(context, left, right, {}, true);
  // Metrics need no join to stand side by side.
  if (joins.empty() && areApart && hasMetric(left) && right.isBare() &&
      std::ranges::all_of(right.outputs, [](const Term& term) {
        return term.kind == TermKind::Metric && term.path.empty() && term.filter.empty();
      })) {
    joins.push_back({.frame = right, .cost = 0.4});
  }
  for (Joined& joined : joins) {
    Frame frame = left;
    const std::size_t wanted = left.outputs.size() + right.outputs.size();
    for (Term& output : joined.frame.outputs) {
      addTerm(frame.outputs, std::move(output));
    }
    frame.isValue = frame.impliesTime = false;
    frame.distinct |= right.distinct;
    if (!frame.thing && !onlyAggregates(right)) {
      frame.thing = joined.frame.thing;
    }
    const bool isGuess = joined.isGuess && !areApart;
    const Price price{areApart ? joined.cost / 4 : joined.cost, (isGuess ? 0.7 : 0) + (splitsPeriod ? 1.2 : 0)};
    if (const bool isShort = frame.outputs.size() < wanted; merge(frame, std::move(joined.frame))) {
      results.push_back({std::move(frame), isShort ? price + lost : price});
    }
  }
  return results;
}

void list(const Step& step) {
  const Frame& left = step.frame(0);
  const Frame& right = step.frame(1);
  const bool areAlike = left.isThing() && right.isThing() && left.root == right.root && left.port == right.port;
  // "cities that have customers and suppliers" is no list of cities and suppliers.
  const bool isObject =
      left.isField() && left.thing && right.isThing() && hasNamesakeIn(step.context, left.outputs[0], right.root);
  if (areAlike) {
    joinThings(step);
  } else if (!isObject && !left.outputs.empty() && !right.outputs.empty() && !left.isValue && !right.isValue &&
             !step.sense().has(Alternative)) {
    const bool addsFigure =
        onlyAggregates(left) && onlyAggregates(right) && !left.isBare() && right.isBare() &&
        std::ranges::none_of(left.outputs, [&](const Term& own) { return samePlace(own, right.outputs[0]); });
    // "How many accounts are in Canada, and what is their average size?" stays with those accounts. A figure of another
    // table may or may not.
    const bool sharesRows = addsFigure && right.root == left.root && right.outputs[0].kind == TermKind::Column;
    step.giveAll(sideBySide(step.context, left, right, sharesRows), {0, addsFigure && !sharesRows ? 1.0 : 0});
  }
}

// "the number of agents and teams", and with Quantity, "the number of different formats and languages".
void countBoth(const Step& step) {
  std::array sides = {step.frame(0), step.frame(1)};
  for (Frame& side : sides) {
    side.distinct = step.sense().has(Quantity);
    if (!side.isPlural || (!side.isThing() && !side.distinct) || side.isThing() != step.frame(0).isThing() ||
        !count(step.context, side)) {
      return;
    }
  }
  step.giveAll(sideBySide(step.context, std::move(sides[0]), std::move(sides[1])));
}

bool makeAmount(const Context& context, Frame& frame, bool sums) {
  if (frame.outputs.size() != 1 || frame.pick || frame.limit != 0) {
    return false;
  }
  Term& term = frame.outputs[0];
  if (sums && term.isPlain() && context.columnOf(term).isMeasure()) {
    term.aggregate = Aggregate::Sum;
    term.isTally = false;
  }
  return term.isRow() ? count(context, frame) : makeNumeric(context, term) && term.overGroups == Aggregate::None;
}

void giveFormulas(const Step& step, Frame left, Frame right, char operation, Price price = {}) {
  const bool sums = operation == '%' || !left.isBare() || !right.isBare() || left.outputs[0].kind != TermKind::Column ||
                    right.outputs[0].kind != TermKind::Column || onlyAggregates(left) || onlyAggregates(right);
  if (!makeAmount(step.context, left, sums) || !makeAmount(step.context, right, sums)) {
    return;
  }
  // "revenue minus refunds" takes no number of rows from an amount.
  if ((operation == '-' || operation == '+') && left.outputs[0].kind != TermKind::Metric &&
      right.outputs[0].kind != TermKind::Metric &&
      (left.outputs[0].kind == TermKind::Row) != (right.outputs[0].kind == TermKind::Row)) {
    price.doubt += 1.2;
  }
  for (Priced<Frame>& both : sideBySide(step.context, std::move(left), std::move(right))) {
    if (Frame& frame = both.value; frame.outputs.size() == 2) {
      Term formula{.kind = TermKind::Formula, .path = frame.outputs[0].path, .operation = operation};
      formula.operands = std::exchange(frame.outputs, {});
      frame.outputs.push_back(std::move(formula));
      step.give(std::move(frame), both.price + price);
    }
  }
}

// The words carry the operation as their notion.
void formula(const Step& step) {
  if (!step.frame(0).outputs.empty() && !step.frame(1).outputs.empty()) {
    Frame part = step.frame(0);
    // "the Italian ones out of those in Rome" are in Rome too.
    if (step.sense().has(Identity) && part.root == step.frame(1).root) {
      addConditions(part.conditions, step.frame(1).conditions);
    }
    // Jobs are no part of a technician, so "the share of jobs for Ines" is not out of her.
    if (step.sense().has(Identity) && part.root != step.frame(1).root && step.frame(1).isThing()) {
      return;
    }
    giveFormulas(step, std::move(part), step.frame(1), step.sense().notion.front());
  }
}

// "the share of orders", of which each group has its part.
void shareOfTotal(const Step& step, char operation) {
  Frame frame = step.frame(0);
  const auto leavesWhole = [&](const Condition& own) {
    return own.kind == ConditionKind::Present || (own.op != Op::Known && isTime(step.context, own.subject));
  };
  if (!std::ranges::all_of(frame.conditions, leavesWhole) || !makeAmount(step.context, frame, true)) {
    return;
  }
  const Term part = frame.outputs[0];
  const bool addsUp = part.kind == TermKind::Metric
                          ? step.context.model.metrics[part.id].definition.nature <= metric::Nature::Sum
                          : part.aggregate == Aggregate::Sum || (part.aggregate == Aggregate::Count && !part.distinct);
  if (addsUp) {
    frame.outputs[0] = {.kind = TermKind::Formula, .path = part.path, .operation = operation, .operands = {part, part}};
    frame.outputs[0].operands[1].overGroups = Aggregate::Sum;
    frame.needsGroups = true;
    step.give(std::move(frame), {0.2, 0.1});
  }
}

// "the difference between the highest and lowest price"
void spread(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.outputs.size() == 2 && onlyAggregates(frame) && samePlace(frame.outputs[0], frame.outputs[1]) &&
      makeNumeric(step.context, frame.outputs[0])) {
    Term formula{.kind = TermKind::Formula, .path = frame.outputs[0].path, .operation = '-', .operands = frame.outputs};
    if (formula.operands[0].aggregate == Aggregate::Minimum) {
      std::swap(formula.operands[0], formula.operands[1]);
    }
    frame.outputs = {std::move(formula)};
    step.give(std::move(frame));
  }
}

Term formulaOver(char operation, const Term& left, const Term& right) {
  return {.kind = TermKind::Formula, .path = left.path, .operation = operation, .operands = {left, right}};
}

// "orders this month against last month". With an operation as the notion, also the change from the first to the
// second.
void contrast(const Step& step) {
  Frame head = step.frame(0);
  if (!makeAmount(step.context, head, head.isField() && isAdditive(step.context, head.outputs[0])) ||
      !head.outputs[0].isAggregated() || head.outputs[0].kind == TermKind::Formula) {
    return;
  }
  const auto sidesOf = [&](std::size_t argument) {
    std::vector<Priced<Conditions>> sides;
    for (Priced<Frame>& side : attach(step.context, head, step.modifier(argument))) {
      Conditions& all = side.value.conditions;
      all.erase(all.begin(), all.begin() + std::ssize(head.conditions));
      if (!all.empty() && all.back().kind == ConditionKind::Test && all.back().op == Op::Equal &&
          !all.back().subject.isAggregated()) {
        sides.push_back({std::move(all), side.price});
      }
    }
    return sides;
  };
  const std::vector<Priced<Conditions>> seconds = sidesOf(2);
  for (const Priced<Conditions>& first : sidesOf(1)) {
    for (const Priced<Conditions>& second : seconds) {
      const Condition& test = first.value.back();
      const auto testsIt = [&](const Condition& other) { return samePlace(other.subject, test.subject); };
      if (!testsIt(second.value.back()) || hashOf(first.value) == hashOf(second.value) ||
          std::ranges::any_of(head.conditions, testsIt)) {
        continue;
      }
      Frame frame = head;
      frame.outputs.push_back(frame.outputs[0]);
      addConditions(frame.outputs[0].filter, first.value);
      addConditions(frame.outputs[1].filter, second.value);
      takeYear(frame.outputs[0].filter.back(), second.value.back());
      takeYear(frame.outputs[1].filter.back(), test);
      if (!step.sense().notion.empty()) {
        // A change runs from one period to the other, but a difference is the first less the second.
        const std::size_t from =
            step.sense().has(Inverted) && step.sense().notion == "-" && !isTime(step.context, test.subject) ? 1 : 0;
        const Term change = formulaOver('-', frame.outputs[1 - from], frame.outputs[from]);
        frame.outputs.push_back(step.sense().notion == "-" ? change : formulaOver('%', change, frame.outputs[0]));
      }
      step.give(std::move(frame), first.price);
    }
  }
}

// "the percentage of orders that are late", or with no modifier, "the share of late orders".
void share(const Step& step) {
  const Frame& whole = step.frame(0);
  const char operation = step.sense().notion.front();
  if (whole.outputs.size() == 1 && !step.has(1)) {
    shareOfTotal(step, operation);
  }
  if (whole.outputs.size() != 1 || !whole.groups.empty()) {
    return;
  }
  if (!step.has(1)) {
    if (whole.isThing() && !whole.isBare()) {
      giveFormulas(step, whole, thingOf(whole.root), operation, {0.15, 0.1});
    }
    return;
  }
  // "the share by plan" does not ask how many have a plan.
  if (const Modifier& said = step.modifier(1); said.relation.sense.has(Agent) && said.frame && said.frame->isBare()) {
    return;
  }
  // The share of "invoices paid by card" is of all invoices, and not of those that were paid.
  const auto endsInVerb = [](const Frame& rows) {
    return !rows.conditions.empty() && rows.conditions.back().op == Op::Known;
  };
  for (Priced<Frame>& part : attach(step.context, whole, step.modifier(1))) {
    if (part.value.groups.empty() && part.value.order.empty()) {
      const Price split{endsInVerb(whole) || endsInVerb(part.value) ? 0.4 : 0};
      giveFormulas(step, std::move(part.value), whole, operation, part.price + split);
    }
  }
}

// "of the orders, the share of the late ones", where the part is named as a noun.
void shareOf(const Step& step) {
  const Meaning part = meaningOf(Modifier{.kind = ModifierKind::Restriction, .frame = step.arguments[1]->frame});
  if (step.frame(1).isThing()) {
    share({step.context, step.words, {step.arguments[0], &part}, step.results});
  }
}

// "Which makers have no models? List the name and id."
void project(const Step& step) {
  const Frame& asked = step.frame(0);
  const Frame& shown = step.frame(1);
  if (shown.outputs.empty() || shown.isValue || (step.sense().has(Having) && (!shown.isBare() || shown.isThing()))) {
    return;
  }
  for (Joined& joined : joinsOf(step.context, asked, shown, {}, true)) {
    Frame frame = asked;
    frame.outputs = std::move(joined.frame.outputs);
    const bool hasAggregate = std::ranges::any_of(frame.outputs, &Term::isAggregated);
    bool isLost = false;
    for (const Term& output : asked.outputs) {
      const auto showsIt = [&](const Term& term) { return term.path == output.path && !term.isAggregated(); };
      if (output.isAggregated() || !output.isRow()) {
        addTerm(frame.outputs, output);
      } else if (std::ranges::none_of(frame.outputs, showsIt)) {
        isLost = !hasAggregate;
        addTerm(frame.outputs, output);
      }
    }
    if (merge(frame, std::move(joined.frame))) {
      step.give(std::move(frame), {joined.cost + (isLost ? 0.2 : 0), joined.isGuess ? 0.7 : 0});
    }
  }
}

}  // namespace

std::vector<NamedAction> listActions() {
  return {{"list", list},         {"joinThings", joinThings}, {"formula", formula},
          {"share", share},       {"spread", spread},         {"countBoth", countBoth},
          {"contrast", contrast}, {"shareOf", shareOf},       {"project", project}};
}

}  // namespace coa::reader
