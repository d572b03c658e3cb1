// How what is said about a noun comes to hold of it.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/phrase.h"
#include "reader/meaning/plausibility.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

using Frames = std::vector<Priced<Frame>>;

// A period that names no column is about the time column of a metric, where there is one.
bool takeMetricTime(const Context& context, const Frame& head, Frame& other) {
  int time = -1;
  for (const Term& output : head.outputs) {
    forTermsOf(output, [&](const Term& term) {
      time = time < 0 && term.kind == TermKind::Metric ? context.model.metrics[term.id].timeColumn : time;
    });
  }
  bool found = false;
  forAllTerms(other, [&](Term& term) {
    term.isMetricTime = term.kind == TermKind::Column && term.id == time;
    found |= term.isMetricTime;
  });
  return time < 0 || found;
}

// Keeps a superlative open only for the columns of the thing that it picks.
bool keepsPick(const Context& context, const Frame& head, const Joined& joined) {
  return !head.pick && std::ranges::all_of(head.outputs, [&](const Term& output) {
    return output.isAggregated() ? joined.frame.pick->key.term.isAggregated() && head.outputs.size() > 1
                                 : !isToMany(context.model, between(joined.at, output.path));
  }) && (!head.thing || *head.thing == joined.at || head.outputs.size() > 1 || head.isBare());
}

void restrict(const Context& context, const Frame& head, const Modifier& modifier, Frames& results) {
  const Frame& other = *modifier.frame;
  const bool sameRows = other.outputs.empty() || other.isValue;
  for (Joined& joined : joinsOf(context, head, other, modifier.relation, sameRows)) {
    if (isRuledOut(context, head, other, modifier.relation, between(joined.at, mainPathOf(head)))) {
      continue;
    }
    const Price price = priceOf(context, head, other, modifier.relation, joined);
    Frame& moved = joined.frame;
    const bool hasOwnPick = moved.pick && moved.pick->owner;
    const bool closes = hasOwnPick && (modifier.relation.sense.has(Negated) || !keepsPick(context, head, joined));
    if ((other.impliesTime && !takeMetricTime(context, head, moved)) || (closes && !closePick(context, moved)) ||
        !adopt(context, head, moved)) {
      continue;
    }
    Frame frame = head;
    frame.isValue = false;
    // "month in 2025" still names no column.
    frame.impliesTime &= other.impliesTime && other.groups.empty() && joined.at == mainPathOf(head);
    frame.hasBarePeriod |= other.impliesTime && other.groups.empty() && !modifier.relation.sense.has(Verb);
    frame.isParticiple = isParticipleValue(other) && modifier.relation.sense.has(Copula | Inverted);
    if (joined.usesPort) {
      frame.port.clear();
    }
    if (!frame.thing && (other.isThing() || other.isGroup()) && !modifier.relation.sense.has(Negated) &&
        (!other.isValue || isCalledByName(context, other))) {
      frame.thing = other.isGroup() && !other.groups[0].isRow() ? frame.thing : joined.at;
    }
    if (merge(frame, std::move(moved))) {
      results.push_back({std::move(frame), price});
    }
  }
}

// What a modifier says, without what the head said already.
std::optional<Priced<Conditions>> conditionsOf(const Context& context, const Frame& head, const Modifier& modifier) {
  Frame bare{.root = head.root, .outputs = head.outputs, .groups = head.groups, .thing = head.thing, .port = head.port};
  Frames frames = attach(context, bare, modifier);
  const auto cheapest =
      std::ranges::min_element(frames, {}, [](const Priced<Frame>& frame) { return frame.price.cost; });
  if (cheapest == frames.end() || cheapest->value.groups.size() != head.groups.size() ||
      !cheapest->value.order.empty() || !closePick(context, cheapest->value) || cheapest->value.conditions.empty()) {
    return std::nullopt;
  }
  // Where another way is as good, this one is a guess.
  const auto isAsGood = [&](const Priced<Frame>& frame) { return frame.price.cost < cheapest->price.cost + 0.03; };
  const Price tie{0, std::ranges::count_if(frames, isAsGood) > 1 ? 1.5 : 0};
  return Priced<Conditions>{std::move(cheapest->value.conditions), cheapest->price + tie};
}

Path placeOf(const Conditions& conditions) {
  const Condition& last = conditions.back();
  return last.owner ? last.owner->path : last.parts.empty() ? last.subject.path : placeOf(last.parts);
}

// A "not" seldom reaches past one thing that is said of the row itself: "accounts outside Canada with over 50 seats"
// do have those seats, and "not urgent and open" may well be open.
Price priceOfDenying(const Context& context, const Term& owner, const Conditions& denied, bool saysAnd) {
  const bool isAny = denied.size() == 1 && denied[0].kind == ConditionKind::Any;
  const bool isList = saysAnd && isAny;
  if (isAny && denied[0].parts.front().kind == ConditionKind::Test &&
      denied[0].parts.back().kind == ConditionKind::All) {
    return {0.6, 0.6};
  }
  const Conditions& said = isList ? denied[0].parts : denied;
  const auto own = std::ranges::find_if(said, [&](const Condition& test) {
    return test.kind == ConditionKind::Test && !test.owner &&
           !isToMany(context.model, between(owner.path, test.subject.path));
  });
  const auto isMore = [&](const Condition& other) {
    const bool isSameName = namesRow(context, own->subject) && other.kind == ConditionKind::Test &&
                            other.subject.path == own->subject.path && namesRow(context, other.subject);
    return other.kind != ConditionKind::Present && !samePlace(other.subject, own->subject) && !isSameName;
  };
  return owner.isRow() && own != said.end() && std::ranges::any_of(said, isMore) ? Price{isList ? 0 : 0.6, 1.2}
                                                                                 : Price{};
}

// Whether it says when something happened: in or around a period, or against another time of the row.
bool datesEvent(const Context& context, const Condition& test) {
  const bool isCompared = test.subject.operation == kCompared;
  const Term& time = isCompared ? test.subject.operands[0] : test.subject;
  return !test.negated && isTime(context, time) && !context.columnOf(time).isBirth &&
         (isCompared ? test.op != Op::Equal : !test.values.empty() && test.values[0].kind == ConstantKind::Period);
}

void attachNegation(const Context& context, const Frame& head, Modifier modifier, Frames& results) {
  modifier.relation.sense.traits &= ~Negated;
  // "not with A and B" is mostly "with neither".
  const bool saysAnd = modifier.kind == ModifierKind::All;
  modifier.kind = saysAnd ? ModifierKind::Any : modifier.kind;
  std::optional<Priced<Conditions>> said = conditionsOf(context, head, modifier);
  if (!said) {
    return;
  }
  // "countries with no singers over 40" is about each country, and "countries that are not France" about each row.
  // "makers that do not make cellos" make none at all.
  const bool aboutOthers = modifier.frame && modifier.frame->isThing() && !head.thing &&
                           (!modifier.frame->isValue || modifier.relation.sense.has(Verb | Having));
  std::optional<Term> owner = ownerIn(context, head, placeOf(said->value), false);
  if (!owner ||
      (!owner->isRow() && (context.columnOf(*owner).isMeasure() || (!aboutOthers && !said->value.back().owner)))) {
    owner = rowOf(context.model, head.root, mainPathOf(head));
  }
  // "not completed in 2025" are among those of 2025.
  Conditions& denied = said->value;
  Conditions kept;
  const auto isOwnTest = [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.subject.path == owner->path;
  };
  if (std::ranges::count_if(denied, isOwnTest) > 1 && isOwnTest(denied.back()) &&
      isTime(context, denied.back().subject)) {
    kept.push_back(std::move(denied.back()));
    denied.pop_back();
  }
  const Price price = said->price + priceOfDenying(context, *owner, denied, saysAnd);
  const bool deniesEvent =
      denied.size() == 1 && isOwnTest(denied[0]) && owner->isRow() && datesEvent(context, denied[0]);
  // What was never shipped was "not shipped before May", which "shipped since May" would leave out.
  if (deniesEvent) {
    denied[0].negated = true;
  }
  Condition negation = deniesEvent ? std::move(denied[0]) : negationOf(*std::move(owner), std::move(denied));
  if (negation.kind != ConditionKind::Scope || !negation.parts.empty()) {
    Frame frame = head;
    frame.isValue = false;
    frame.conditions.push_back(std::move(negation));
    addConditions(frame.conditions, std::move(kept));
    results.push_back({std::move(frame), price});
  }
}

void attachAny(const Context& context, const Frame& head, const Modifier& modifier, Frames& results) {
  std::vector<Conditions> alternatives;
  Price price;
  for (const Modifier& part : modifier.parts) {
    std::optional<Priced<Conditions>> said = conditionsOf(context, head, part);
    if (!said) {
      return;
    }
    if (said->value.size() > 1) {
      const Path place = placeOf(said->value);
      std::erase_if(said->value, [&](const Condition& condition) {
        return condition.kind == ConditionKind::Present && condition.subject.path == place &&
               &condition != &said->value.back();
      });
    }
    alternatives.push_back(std::move(said->value));
    price = price + said->price;
  }
  Frame frame = head;
  frame.isValue = false;
  frame.conditions.push_back(alternativesOf(std::move(alternatives)));
  results.push_back({std::move(frame), price});
}

// In "who have a dog and have a pet under 3", each thing is one of its own.
void attachAll(const Context& context, const Frame& head, const Modifier& modifier, Frames& results) {
  const Modifier& first = modifier.parts[0];
  const Modifier& second = modifier.parts[1];
  const auto isThing = [](const Modifier& part) {
    return part.frame && part.frame->isThing() && !part.relation.sense.has(Negated);
  };
  for (Priced<Frame>& partial : attach(context, head, first)) {
    if (isThing(first) && isThing(second) && first.frame->root == second.frame->root) {
      std::optional<Priced<Conditions>> said = conditionsOf(context, head, second);
      const std::optional<Term> owner = said ? ownerIn(context, head, placeOf(said->value), true) : std::nullopt;
      if (owner && (owner->isRow() || !second.frame->isValue)) {
        partial.value.conditions.push_back(
            {.kind = ConditionKind::Scope, .owner = owner, .parts = std::move(said->value)});
        results.push_back({std::move(partial.value), partial.price + said->price});
        continue;
      }
    }
    for (Priced<Frame>& whole : attach(context, partial.value, second)) {
      results.push_back({std::move(whole.value), partial.price + whole.price});
    }
  }
}

// "alphabetically", "in descending order", "from the oldest"
void orderAsShown(const Context& context, const Frame& head, const Sense& sense, Frames& results) {
  Frame frame = head;
  if (frame.order.empty()) {
    auto key = std::ranges::find_if(frame.outputs, [&](const Term& term) {
      const bool isText = term.isRow() || (term.isPlain() && context.columnOf(term).kind == ValueKind::Text);
      return sense.has(Textual) ? isText : term.isAggregated() || frame.outputs.size() == 1;
    });
    if (key == frame.outputs.end() || (key->isRow() && context.model.tables[key->id].shown.empty())) {
      return;
    }
    frame.order.push_back({*key});
  }
  SortKey& last = frame.order.back();
  const bool isAboutColumn =
      !sense.notion.empty() && last.term.kind == TermKind::Column && last.term.aggregate != Aggregate::Count;
  const std::optional<Implied> fit = isAboutColumn ? fitOf(context.model, last.term, sense.notion) : std::nullopt;
  if (sense.notion.empty() || fit || sense.notion.ends_with("@any") ||
      (sense.has(Temporal) && isTime(context, last.term))) {
    last.descending = sense.direction * (fit ? fit->sign : 1) > 0;
    results.push_back({std::move(frame), {head.order.empty() ? 0.1 : 0}});
  }
}

// Whether each row of the head has many values of the key, which do not add up.
bool isOneOfMany(const Context& context, const Frame& head, const Term& key) {
  return key.isPlain() && !isAdditive(context, key) && (head.isThing() || head.thing) &&
         std::ranges::all_of(head.outputs,
                             [&](const Term& own) { return isToMany(context.model, between(own.path, key.path)); });
}

// No figure is a group, so "customers by number of orders" ranks them all.
bool isRankedBy(const Frame& head, const Frame& keys) {
  return head.limit == 0 && !head.pick && head.order.empty() && head.groups.empty() && head.isPlural &&
         std::ranges::none_of(head.outputs, &Term::isAggregated) && keys.isField() && onlyAggregates(keys);
}

// Unless the words say which way, the top of a ranking has the most, or the lowest rank.
bool descends(const Context& context, const Frame& head, const Sense& sense, const Term& key, bool isRanking) {
  return sense.direction == 0 ? isRanking && head.fromBottom == isRank(context, key) : sense.direction > 0;
}

// "by payments" is by their amount, and "by orders" by their number.
bool takeFigure(const Context& context, Frame& things) {
  return takeAmount(context, things) && (!things.isThing() || count(context, things));
}

void orderBy(const Context& context, const Frame& head, const Modifier& modifier, Frames& results) {
  const Sense& sense = modifier.relation.sense;
  Frame keys = *modifier.frame;
  if (std::ranges::all_of(keys.outputs, &Term::isAggregated)) {
    seal(keys);
  }
  // A bare "by" ranks what has a limit, and else groups.
  const bool ranks = head.limit > 0 && !head.pick && head.order.empty() && keys.outputs.size() == 1;
  const bool ranksAll = sense.has(Breakdown) && isRankedBy(head, keys);
  const bool isRanking = ranks || ranksAll;
  if ((sense.has(Breakdown) && !isRanking) || (ranks && keys.isThing() && !takeFigure(context, keys))) {
    return;
  }
  for (Joined& joined : joinsOf(context, head, keys, {}, true)) {
    Frame frame = head;
    Frame& moved = joined.frame;
    if (ranksAll) {
      addTerm(frame.outputs, moved.outputs[0]);
      joined.cost += 0.4;
    }
    for (Term& key : std::exchange(moved.outputs, {})) {
      const bool isQuantity = makeNumeric(context, key) || isTime(context, key);
      const bool descending = descends(context, head, sense, key, isRanking && isQuantity);
      if (isOneOfMany(context, head, key)) {
        joined.isGuess = true;
        joined.cost += 0.5;
      }
      if (ranks && isQuantity) {
        moved.pick = Pick{{std::move(key), descending}};
      } else {
        moved.order.push_back({std::move(key), descending});
      }
    }
    if ((moved.pick || ranksAll || !sense.has(Breakdown)) && adopt(context, head, moved) &&
        merge(frame, std::move(moved))) {
      results.push_back({std::move(frame), {joined.cost, joined.isGuess ? 1.2 : 0}});
    }
  }
}

}  // namespace

Modifier restrictionBy(Frame frame, Relation relation) {
  const Meaning meaning = meaningOf(std::move(frame));
  return {.kind = ModifierKind::Restriction, .relation = relation, .frame = meaning.frame, .frameHash = meaning.hash};
}

std::vector<Priced<Frame>> attach(const Context& context, const Frame& head, const Modifier& modifier) {
  Frames results;
  if (modifier.relation.sense.has(Negated)) {
    attachNegation(context, head, modifier, results);
    return results;
  }
  switch (modifier.kind) {
    case ModifierKind::Nothing:
      results.push_back({head});
      break;
    case ModifierKind::Restriction:
      restrict(context, head, modifier, results);
      break;
    case ModifierKind::Ordering:
      modifier.frame ? orderBy(context, head, modifier, results)
                     : orderAsShown(context, head, modifier.relation.sense, results);
      break;
    case ModifierKind::All:
      attachAll(context, head, modifier, results);
      break;
    case ModifierKind::Any:
      attachAny(context, head, modifier, results);
      break;
  }
  return results;
}

}  // namespace coa::reader
