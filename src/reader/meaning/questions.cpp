// The actions that make a whole question of a phrase: those that ask yes or no, and follow-ups.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// "Are there any late orders?", and with a modifier "Does Kim have any?". "Are orders late?" asks neither.
void whether(const Step& step) {
  const Frame& subject = step.frame(0);
  if (!subject.isThing() || subject.isUniversal || step.sense().has(Negated)) {
    return;
  }
  const Condition* value = subject.isValue ? &subject.conditions.back() : nullptr;
  const bool isOne = value != nullptr && value->kind == ConditionKind::Test && value->values.size() == 1 &&
                     namesRow(step.context, value->subject);
  if (step.has(1) && (!isOne || step.modifier(1).kind == ModifierKind::Nothing)) {
    return;
  }
  for (Priced<Frame>& said : attach(step.context, subject, step.has(1) ? step.modifier(1) : Modifier())) {
    if (Frame& frame = said.value; !frame.pick && frame.limit == 0 && frame.groups.empty() && frame.order.empty() &&
                                   (!step.has(1) || frame.conditions.size() > subject.conditions.size())) {
      frame.asksWhether = true;
      frame.isValue = frame.impliesTime = false;
      step.give(std::move(frame), said.price);
    }
  }
}

// "For each town, how many members are from that town?" It may as well qualify a yardstick, so there must be none.
void echo(const Step& step) {
  if (!step.frame(0).outputs.empty() && std::ranges::none_of(step.frame(0).conditions, [](const Condition& condition) {
        return condition.query != nullptr;
      })) {
    step.giveAll(attach(step.context, step.frame(0), step.modifier(1)));
  }
}

// "rounded to 2 decimal places"
void rounded(const Step& step) {
  constexpr double kMostPlaces = 10;
  const Constant* places = step.constant(1, ConstantKind::Number);
  if (Frame frame = step.frame(0);
      places != nullptr && places->low >= 0 && places->low <= kMostPlaces && !frame.distinct) {
    frame.decimals = static_cast<int>(places->low);
    step.give(std::move(frame));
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
             hasTerm(before.groups, rowOf(step.context.model, before.root, condition.subject.path));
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
    } else if (!frame.pick && !frame.order.empty() && step.sense().direction != 0) {
      // The top has the most, whichever way the list ran. Of names and ranks, it is the start of the list.
      SortKey& key = frame.order[0];
      const bool isQuantity = makeNumeric(step.context, key.term) && !isRank(step.context, key.term);
      key.descending =
          isQuantity ? !frame.fromBottom : key.descending != (frame.fromBottom != step.context.earlier->fromBottom);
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

std::vector<NamedAction> questionActions() {
  return {{"whether", whether}, {"echo", echo},       {"rounded", rounded},
          {"refine", refine},   {"relimit", relimit}, {"remeasure", remeasure}};
}

}  // namespace coa::reader
