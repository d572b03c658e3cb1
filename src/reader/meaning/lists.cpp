// The actions that put noun phrases side by side: lists, ratios, second sentences and follow-ups.

#include <algorithm>

#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

bool onlyAggregates(const Frame& frame) { return std::ranges::all_of(frame.outputs, &Term::isAggregated); }

bool hasMetric(const Frame& frame) {
  return std::ranges::any_of(frame.outputs, [](const Term& term) { return term.kind == TermKind::Metric; });
}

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
      step.give(std::move(frame), {isAlike ? 0 : 0.3});
    }
  } else if (testSamePlace(left, right)) {
    addConditions(frame.conditions, right.conditions);
    step.give(std::move(frame));
  }
}

// Both frames as one, with the outputs of the second after those of the first.
std::vector<Priced<Frame>> sideBySide(const Context& context, Frame left, Frame right) {
  std::vector<Priced<Frame>> results;
  const bool areApart = onlyAggregates(left) && onlyAggregates(right);
  if (areApart && left.groups.empty() && !left.pick) {
    seal(left);
  }
  if (areApart && right.groups.empty() && !right.pick) {
    seal(right);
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
    const Price price{areApart ? joined.cost / 4 : joined.cost, isGuess ? 0.7 : 0};
    if (merge(frame, std::move(joined.frame))) {
      results.push_back({std::move(frame), price});
      results.back().price.cost += results.back().value.outputs.size() < wanted ? 0.6 : 0;
    }
  }
  return results;
}

void list(const Step& step) {
  const Frame& left = step.frame(0);
  const Frame& right = step.frame(1);
  const bool areAlike = left.isThing() && right.isThing() && left.root == right.root && left.port == right.port;
  if (areAlike) {
    joinThings(step);
  } else if (!left.outputs.empty() && !right.outputs.empty() && !left.isValue && !right.isValue &&
             !step.sense().has(Alternative)) {
    step.giveAll(sideBySide(step.context, left, right));
  }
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
    giveFormulas(step, std::move(part), step.frame(1), step.sense().notion.front());
  }
}

// "the percentage of orders that are late", or with no modifier, "the share of late orders".
void share(const Step& step) {
  const Frame& whole = step.frame(0);
  const char operation = step.sense().notion.front();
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
  for (Priced<Frame>& part : attach(step.context, whole, step.modifier(1))) {
    if (part.value.groups.empty() && part.value.order.empty()) {
      giveFormulas(step, std::move(part.value), whole, operation, part.price);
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
  if (shown.outputs.empty() || shown.isValue) {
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

// The conditions of `before` that those added since then take the place of.
void dropReplaced(const Context& context, const Frame& before, Frame& after) {
  const auto kept = std::ranges::next(after.conditions.begin(), std::ssize(before.conditions), after.conditions.end());
  for (const Condition& old : before.conditions) {
    std::for_each(kept, after.conditions.end(), [&](Condition& newer) { takeYear(newer, old); });
  }
  const Conditions added(kept, after.conditions.end());
  const auto isReplaced = [&](const Condition& old) {
    const Condition& test = old.kind == ConditionKind::Any ? old.parts[0] : old;
    return test.kind == ConditionKind::Test && std::ranges::any_of(added, [&](const Condition& other) {
             const Condition& newer = other.kind == ConditionKind::Any ? other.parts[0] : other;
             const bool narrows = newer.negated || (newer.op != test.op && !isTime(context, test.subject));
             return newer.kind == ConditionKind::Test && samePlace(newer.subject, test.subject) && !narrows;
           });
  };
  after.conditions.erase(std::remove_if(after.conditions.begin(), kept, isReplaced), kept);
}

// "and last year?", "only in Canada", "by month"
void refine(const Step& step) {
  if (!step.context.earlier) {
    return;
  }
  const Modifier& modifier = step.modifier(0);
  Frame before = *step.context.earlier;
  if (modifier.frame && modifier.frame->isGroup() && !step.sense().has(Both)) {
    std::erase_if(before.conditions, [&](const Condition& condition) {
      return condition.kind == ConditionKind::Present &&
             hasTerm(before.groups,
                     rowAt(condition.subject.path, tableAt(step.context.model, before.root, condition.subject.path)));
    });
    before.groups.clear();
  } else if (modifier.kind == ModifierKind::Ordering && modifier.frame) {
    before.order.clear();
  } else if (modifier.frame && modifier.frame->pick) {
    before.pick.reset();
  }
  for (Priced<Frame>& after : attach(step.context, before, modifier)) {
    dropReplaced(step.context, before, after.value);
    step.give(std::move(after.value), after.price);
  }
}

// "only the top 3"
void relimit(const Step& step) {
  const Constant* number = step.constant(0, ConstantKind::Number);
  if (step.context.earlier && number != nullptr && number->low >= 1 && number->low <= 1e6) {
    Frame frame = *step.context.earlier;
    frame.limit = static_cast<int>(number->low);
    frame.fromBottom = step.sense().direction < 0;
    if (frame.pick && frame.fromBottom != step.context.earlier->fromBottom) {
      frame.pick->key.descending = !frame.pick->key.descending;
    }
    step.give(std::move(frame));
  }
}

// "and the average amount?" keeps the conditions and groups.
void remeasure(const Step& step) {
  const Frame& wanted = step.frame(0);
  if (!step.context.earlier || wanted.outputs.empty() || wanted.isValue || wanted.isThing()) {
    return;
  }
  const Frame& before = *step.context.earlier;
  for (Joined& joined : joinsOf(step.context, before, wanted, {}, true)) {
    Frame frame = before;
    if (onlyAggregates(wanted) && !hasMetric(wanted) && hasMetric(before)) {
      forAllTerms(frame, [](Term& term) { term.isMetricTime = false; });
    }
    if (onlyAggregates(wanted)) {
      std::erase_if(frame.outputs, [&](const Term& term) {
        return term.isAggregated() || !std::ranges::any_of(before.outputs, &Term::isAggregated);
      });
    }
    for (Term& output : joined.frame.outputs) {
      addTerm(frame.outputs, std::move(output));
    }
    if (merge(frame, std::move(joined.frame))) {
      step.give(std::move(frame), {joined.cost, joined.isGuess ? 0.7 : 0});
    }
  }
}

}  // namespace

std::vector<NamedAction> listActions() {
  return {{"list", list},     {"joinThings", joinThings}, {"formula", formula},
          {"share", share},   {"shareOf", shareOf},       {"project", project},
          {"refine", refine}, {"relimit", relimit},       {"remeasure", remeasure}};
}

}  // namespace coa::reader
