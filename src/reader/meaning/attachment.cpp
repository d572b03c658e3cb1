// How what is said about a noun comes to hold of it, and what speaks against each way.

#include <algorithm>

#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

using Frames = std::vector<Priced<Frame>>;

bool isCalledByName(const Context& context, const Frame& frame) {
  return !frame.namesColumn && std::ranges::any_of(frame.conditions, [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.subject.path == mainPathOf(frame) &&
           namesRow(context, test.subject);
  });
}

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

bool isBareVerb(const Relation& relation) {
  return relation.sense.has(Verb) && relation.viaTable < 0 && relation.viaLink < 0;
}

// Whether the words rule out joining the two in this way.
bool isRuledOut(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                const Path& way) {
  const Sense& sense = relation.sense;
  const bool headIsRows = head.outputs[0].kind == TermKind::Row;
  // "who bought every product" asks for more than a link.
  const bool isEach = other.isGroup() && !other.isBreakdown && !sense.has(Inverted) &&
                      std::ranges::none_of(head.outputs, &Term::isAggregated) && !head.pick;
  if ((sense.has(Verb | Having) && (other.isUniversal || isEach)) || (isEach && !sense.has(Relating | Copula)) ||
      (head.isSomeone && isBareVerb(relation) && sense.has(Skilled))) {
    return true;
  }
  if (saysItIs(context.model, head, other, relation) && !way.empty()) {
    return true;
  }
  // The friends of Kim are not Kim.
  const auto isRole = [&](const Condition& condition) {
    const Path step = between(mainPathOf(head), condition.subject.path);
    return condition.kind == ConditionKind::Present && step.size() == 1 && goesDown(step[0]) &&
           !linkOf(context.model, step[0]).role.empty();
  };
  if (way.empty() && other.isThing() && isCalledByName(context, other) && !sense.has(Identity | Copula) &&
      std::ranges::any_of(head.conditions, isRole)) {
    return true;
  }
  if (way.empty() && headIsRows && other.isThing() && sense.has(Relating) &&
      (!other.isValue || isCalledByName(context, other))) {
    return sense.has(Verb | Agent | Having) || !other.isValue || !head.port.empty();
  }
  if (sense.has(Identity) && !way.empty() && !other.isValue && headIsRows) {
    return true;
  }
  // "sold" and "delivered" are events, which something has to record.
  if (isBareVerb(relation) && sense.has(Dated)) {
    return other.impliesTime ? other.guessesTime : !other.isThing() || way.empty();
  }
  return sense.has(Dated) && way.empty() && other.isThing() && other.isBare();
}

// "the age of the stadiums" is hardly that of their singers.
Price priceOfOwning(const Context& context, const Frame& head, const Path& owner) {
  Price price;
  for (const Term& output : head.outputs) {
    if (const Path way = between(owner, output.path); output.kind == TermKind::Column && !way.empty()) {
      const bool isMany = isToMany(context.model, way);
      // Nor is their duration that of something which they belong to.
      price.doubt +=
          !isMany && head.isLoose && context.columnOf(output).isMeasure() && !linkOf(context.model, way[0]).isOneToOne
              ? 1.3
              : 0;
      price = price + (output.isGeneric ? Price{0.7, 0.3} : isMany && output.isPlain() ? Price{0.3, 0.4} : Price{0.05});
    }
  }
  return price;
}

bool isOneThing(const Model& model, const Path& way) {
  return std::ranges::all_of(way, [&](Hop hop) { return linkOf(model, hop).isOneToOne; });
}

bool isParticipleValue(const Frame& frame) {
  return frame.isValue && !frame.conditions.back().values.empty() && isPastForm(frame.conditions.back().values[0].text);
}

// Doubts that are enough to decline: the words fit, and most likely mean something that the catalog lacks.
bool isFarFetched(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                  const Path& way) {
  const Sense& sense = relation.sense;
  const Model& model = context.model;
  // "cities that have customers and suppliers" are not those of the customers alone.
  if (other.outputs.size() > 1 && !head.thing) {
    return true;
  }
  // Nor are "countries that have suppliers" those of customers, where suppliers have countries of their own.
  if (sense.has(Having) && !sense.has(Verb) && other.isThing() && other.isBare() &&
      hasNamesakeIn(context, head.outputs[0], other.root)) {
    return true;
  }
  // "closed last month" may be about another of the table's times.
  if (other.impliesTime && other.groups.empty() && (isParticipleValue(head) || (head.isParticiple && head.thing))) {
    return std::ranges::count_if(model.tables[other.root].columns,
                                 [&](int id) { return model.columns[id].timeCost != kNever; }) > 1;
  }
  if (isOneThing(model, way)) {
    return false;
  }
  // The "months" that had many tickets are not those in which their accounts signed up.
  if (head.impliesTime && isToMany(model, reversed(way))) {
    return true;
  }
  // "accounts per year" are not counted by the years of their invoices.
  if (other.impliesTime && other.isGroup() && head.outputs[0].kind != TermKind::Metric &&
      std::ranges::all_of(head.outputs, [&](const Term& term) {
        return isToMany(model, between(term.path, followed(mainPathOf(head), reversed(way))));
      })) {
    return true;
  }
  // An adjective is about the noun's own columns: the oldest team is not that of the oldest player.
  const bool isNoun = head.outputs[0].kind == TermKind::Row;
  const Term* tested = other.isValue ? &other.conditions.back().subject : nullptr;
  const bool isFlag =
      tested != nullptr && tested->isPlain() && context.columnOf(*tested).isFlag && !sense.has(Relating) && isNoun;
  const bool isImplied = other.isLoose && other.outputs.empty() && isNoun && !sense.has(Verb | Having);
  return isFlag || isImplied || (head.isSomeone && other.isValue && (sense.has(Having) || isBareVerb(relation)));
}

// What speaks against joining the two in this way.
Price priceOf(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
              const Joined& joined) {
  const Sense& sense = relation.sense;
  const Path main = mainPathOf(head);
  const Path way = between(joined.at, main);
  Price price{joined.cost, joined.isGuess ? 0.7 : 0.03 * static_cast<double>(way.size())};
  if (!head.thing && (other.isThing() || other.isGroup()) && !other.isValue && !sense.has(Verb | Breakdown) &&
      !other.isBreakdown) {
    price = price + priceOfOwning(context, head, joined.at);
  }
  if (sense.has(Agent) && other.isThing() && !other.isPlural && !other.isValue && !other.pick) {
    price.cost += other.isBare() ? 0.5 : 0.15;  // It is more likely to say how to group.
  } else if (sense.has(Agent) && !sense.has(Verb) && other.isThing() && other.isBare()) {
    price.cost += 0.5;
  }
  price = price + (isFarFetched(context, head, other, relation, way) ? Price{0.2, 1.2} : Price{});
  if (other.impliesTime) {
    // A verb's time is that of the noun beside it, and one thing is seldom given two periods.
    const auto isElsewhere = [&](const Condition& condition) { return condition.subject.path != main; };
    const auto isPeriod = [&](const Condition& condition) {
      return isTime(context, condition.subject) && condition.subject.path == joined.at;
    };
    price.cost += isBareVerb(relation) && std::ranges::any_of(head.conditions, isElsewhere) ? 0.7 : 0;
    if (!context.earlier && other.groups.empty() && !other.conditions.empty() &&
        other.conditions.back().subject.grain != Grain::Weekday && std::ranges::any_of(head.conditions, isPeriod)) {
      price = price + Price{0.4, other.conditions.back().op == Op::Equal ? 1.3 : 0.2};
    }
    price.cost += head.outputs[0].kind == TermKind::Metric ? 0 : 0.15;
  }
  // In "guests from the UK stayed in Porto", it is not the UK that stayed.
  price.cost += head.isValue && (isBareVerb(relation) || sense.has(Having)) && !isCalledByName(context, head) ? 0.3 : 0;
  // "products are in Canada" is fine, and "products are Canada" is not.
  price.cost +=
      !sense.has(Relating | Identity) && sense.has(Copula) && isToMany(context.model, reversed(way)) ? 0.3 : 0;
  return price;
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
    frame.isValue = frame.impliesTime = false;
    frame.isParticiple = isParticipleValue(other) && modifier.relation.sense.has(Copula);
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
  const bool aboutOthers = modifier.frame && modifier.frame->isThing() && !modifier.frame->isValue && !head.thing;
  std::optional<Term> owner = ownerIn(context, head, placeOf(said->value), false);
  if (!owner || (!owner->isRow() && !aboutOthers && !said->value.back().owner)) {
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
  Condition negation = negationOf(*std::move(owner), std::move(denied));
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

void orderBy(const Context& context, const Frame& head, const Modifier& modifier, Frames& results) {
  const Sense& sense = modifier.relation.sense;
  Frame keys = *modifier.frame;
  if (std::ranges::all_of(keys.outputs, &Term::isAggregated)) {
    seal(keys);
  }
  // A bare "by" ranks what has a limit, and else groups.
  const bool ranks = head.limit > 0 && !head.pick && head.order.empty() && keys.outputs.size() == 1;
  if ((sense.has(Breakdown) && !ranks) || (ranks && keys.isThing() && !count(context, keys))) {
    return;
  }
  for (Joined& joined : joinsOf(context, head, keys, {}, true)) {
    Frame frame = head;
    Frame& moved = joined.frame;
    for (Term& key : std::exchange(moved.outputs, {})) {
      const bool isQuantity = makeNumeric(context, key) || isTime(context, key);
      const bool isRank = key.isPlain() && fitOf(context.model, key.id, "rank ranking");
      const bool descending =
          sense.direction == 0 ? ranks && isQuantity && head.fromBottom == isRank : sense.direction > 0;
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
    if ((moved.pick || !sense.has(Breakdown)) && adopt(context, head, moved) && merge(frame, std::move(moved))) {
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
