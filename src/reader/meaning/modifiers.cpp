// The actions that make modifiers, and that put them on nouns.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/finish.h"
#include "reader/meaning/phrase.h"

namespace coa::reader {
namespace {

bool showsOnlyRows(const Frame& frame) { return std::ranges::all_of(frame.outputs, &Term::isRow); }

Modifier modifierOf(const Step& step, ModifierKind kind, std::size_t argument) {
  return {.kind = kind,
          .relation = step.words,
          .frame = step.arguments[argument]->frame,
          .frameHash = step.arguments[argument]->hash};
}

// "a discount" says all that "discount amount" does.
bool isAmountOfOneWord(const Context& context, const Frame& field) {
  const Column& column = context.columnOf(field.outputs[0]);
  return column.isMeasure() && !field.isPlural && !field.isVerbal && column.words.size() == 2 &&
         !hasWord(context.model.tables[column.table].words, column.words[0]) &&
         std::ranges::count(partsOf(lore().amounts, ' '), column.words[1]) > 0;
}

std::optional<Priced<Modifier>> restrictionIn(const Step& step, std::size_t argument) {
  const Frame& frame = step.frame(argument);
  if (showsOnlyRows(frame)) {
    return Priced<Modifier>{modifierOf(step, ModifierKind::Restriction, argument)};
  }
  // "from the town that has the most members"
  const auto isOwned = [](const Condition& test) { return test.owner && test.owner->isPlain(); };
  if (step.sense().has(Preposition) && frame.isField() && frame.outputs[0].isPlain() && frame.outputs[0].path.empty() &&
      frame.groups.empty() &&
      ((frame.pick && frame.pick->owner && frame.pick->owner->isPlain()) ||
       std::ranges::any_of(frame.conditions, isOwned))) {
    std::optional<Finished> values = finish(step.context, frame, {.isInner = true});
    if (!values) {
      return std::nullopt;
    }
    Condition among{.kind = ConditionKind::Among,
                    .owner = frame.outputs[0],
                    .query = std::make_shared<const Query>(std::move(values->query))};
    return Priced<Modifier>{restrictionBy(conditionOn(frame.root, std::move(among)), step.words), {0.5, 0.1}};
  }
  // "with a fax number"
  if (!step.sense().has(Having) || step.sense().has(Verb | Inverted) || !frame.isField() || !frame.isBare() ||
      !frame.outputs[0].isPlain() || (frame.isLoose && !isAmountOfOneWord(step.context, frame))) {
    return std::nullopt;
  }
  Condition known{.kind = ConditionKind::Test, .subject = frame.outputs[0], .op = Op::Known};
  const Column& column = step.context.columnOf(known.subject);
  if (hasAnyOf(column.words, lore().extremes)) {
    return std::nullopt;
  }
  const std::string yes = column.kind == ValueKind::Boolean ? "true"
                          : column.kind == ValueKind::Text  ? step.context.shapeOf(known.subject.id).yes
                                                            : "";
  if (!yes.empty()) {
    known.op = Op::Equal;
    known.values = {{.text = yes}};
  } else if (column.isMeasure()) {
    known.op = Op::Greater;
    known.values = {numberConstant(0)};
    Condition none{.kind = ConditionKind::Scope, .owner = rowAt({}, frame.root), .parts = {std::move(known)}};
    known = std::move(none);
  }
  return Priced<Modifier>{restrictionBy(conditionOn(frame.root, std::move(known)), step.words), {0.45, 0.3}};
}

void makeRestriction(const Step& step) {
  if (std::optional<Priced<Modifier>> made = restrictionIn(step, 0)) {
    step.give(std::move(made->value), made->price);
  }
}

// "with A or B"
void restrictTwice(const Step& step) {
  Modifier both{.kind = step.sense().has(Alternative) ? ModifierKind::Any : ModifierKind::All};
  both.relation.sense.traits = step.sense().traits & Negated;
  Price price;
  for (const std::size_t argument : {0, 1}) {
    std::optional<Priced<Modifier>> made = restrictionIn(step, argument);
    if (!made) {
      return;
    }
    made->value.relation.sense.traits &= ~Negated;
    both.parts.push_back(std::move(made->value));
    price = price + made->price;
  }
  step.give(std::move(both), price);
}

// "that were ordered", where the verb names a table.
void happened(const Step& step) {
  const Model& model = step.context.model;
  if (const int link = step.words.viaLink; link >= 0 || step.words.viaTable >= 0) {
    Frame frame = thingOf(link >= 0 ? model.links[link].child : step.words.viaTable);
    Relation relation = step.words;
    relation.sense.traits |= Relating;
    step.give(restrictionBy(std::move(frame), relation));
  }
}

// "shipped", where a column says when. A start or end date is set beforehand, so it has to have come.
void dated(const Step& step) {
  const Frame& field = step.frame(0);
  if (!field.isParticiple || !field.outputs[0].isPlain() || !isTime(step.context, field.outputs[0])) {
    return;
  }
  const Words& words = step.context.columnOf(field.outputs[0]).words;
  Comparison done{.op = hasAnyOf(words, lore().deadlines)    ? Op::Less
                        : hasAnyOf(words, lore().beginnings) ? Op::AtMost
                                                             : Op::Known};
  if (done.op != Op::Known) {
    done.values = {periodConstant(step.context.today, step.context.today + std::chrono::days(1))};
  }
  if (std::optional<Condition> test = testOf(step.context, field.outputs[0], done)) {
    step.give(restrictionBy(conditionOn(field.root, *std::move(test))));
  }
}

// The object of a verb, with a test of the verb's own column of time.
std::optional<Frame> objectWhen(const Step& step, const Comparison& when) {
  const Frame& verb = step.frame(1);
  if (!verb.isVerbal || !verb.isField() || !isTime(step.context, verb.outputs[0]) || !showsOnlyRows(step.frame(0))) {
    return std::nullopt;
  }
  std::optional<Condition> test = testOf(step.context, verb.outputs[0], when);
  Frame object = step.frame(0);
  if (!test || tableAt(step.context.model, object.root, mainPathOf(object)) != verb.root) {
    return std::nullopt;
  }
  test->subject.path = mainPathOf(object);
  const auto counted = std::ranges::find_if(object.conditions, testsAggregate);
  (counted != object.conditions.end() ? counted->subject.filter : object.conditions).push_back(*std::move(test));
  return object;
}

std::optional<Frame> timedObject(const Step& step) {
  const std::vector<Comparison>& when = step.comparisons(2).parts;
  const bool isPeriod = when.size() == 1 && !when[0].values.empty() && when[0].values[0].kind == ConstantKind::Period;
  return isPeriod ? objectWhen(step, when[0]) : std::nullopt;
}

// "paid an invoice" is more than having one, where a column says when it was paid.
void doneTo(const Step& step) {
  std::optional<Frame> object = step.frame(1).isParticiple ? objectWhen(step, {.op = Op::Known}) : std::nullopt;
  if (!object || object->isValue) {
    return;
  }
  const Column& time = step.context.columnOf(step.frame(1).outputs[0]);
  if (!time.isOwnTime && !time.isYear && !time.isBirth && !hasAnyOf(time.words, lore().ownTimes) &&
      !hasAnyOf(time.words, lore().deadlines) && !hasAnyOf(time.words, lore().beginnings)) {
    step.give(restrictionBy(*std::move(object), {.sense = {.traits = Relating | Having}}));
  }
}

// "discounted invoices", where no status says so and an amount does.
void havingSome(const Step& step) {
  const Frame& amount = step.frame(1);
  Frame things = step.frame(0);
  if (amount.isParticiple && amount.root == things.root && things.isBare() && amount.isField() &&
      isAdditive(step.context, amount.outputs[0])) {
    things.conditions.push_back(
        {.kind = ConditionKind::Test, .subject = amount.outputs[0], .op = Op::Greater, .values = {numberConstant(0)}});
    step.give(std::move(things), {0, 0.1});
  }
}

// "resolved the most tickets last month"
void timed(const Step& step) {
  if (std::optional<Frame> object = timedObject(step)) {
    step.give(restrictionBy(*std::move(object), {.sense = {.traits = Relating}}));
  }
}

// "resolved tickets last month"
void timedThings(const Step& step) {
  if (std::optional<Frame> things = step.frame(1).isParticiple ? timedObject(step) : std::nullopt) {
    step.give(*std::move(things));
  }
}

// "who ordered more than twice", "who ordered Chai 3 times"
void repeated(const Step& step) {
  if (step.words.viaTable < 0 || (step.has(1) && (!step.frame(1).isThing() || step.frame(1).pick))) {
    return;
  }
  const Modifier object = step.has(1) && !step.frame(1).isBare() ? restrictionBy(step.frame(1)) : Modifier();
  for (Priced<Frame>& events : attach(step.context, thingOf(step.words.viaTable), object)) {
    std::optional<Frame> tested = count(step.context, events.value)
                                      ? testedBy(step.context, std::move(events.value), step.comparisons(0))
                                      : std::nullopt;
    if (tested) {
      step.give(restrictionBy(*std::move(tested), {.sense = {.traits = Relating | Having}}), events.price);
    }
  }
}

// "Who hosts the show?", where a column of text says who.
void doer(const Step& step) {
  const Frame& field = step.frame(0);
  if (field.isVerbal && field.isField() && field.outputs[0].isPlain() &&
      step.context.columnOf(field.outputs[0]).kind == ValueKind::Text &&
      !step.context.columnOf(field.outputs[0]).isTime && showsOnlyRows(step.frame(1))) {
    step.giveAll(attach(step.context, field, modifierOf(step, ModifierKind::Restriction, 1)));
  }
}

// "Which colour of bike sells most?" asks for a colour, and not for a bike.
void kindOf(const Step& step) {
  const Frame& field = step.frame(0);
  const Frame& thing = step.frame(1);
  if (field.isField() && field.outputs[0].isPlain() && field.root == thing.root && thing.isBare() &&
      !namesRow(step.context, field.outputs[0])) {
    step.giveAll(attach(step.context, field, step.modifier(2)),
                 {-0.1});  // Ahead of the same words as "the colour of the bike".
  }
}

// "who", "are" or "not" before a modifier.
void lead(const Step& step) {
  Modifier modifier = step.modifier(0);
  if (step.sense().has(Auxiliary) && modifier.frame && !modifier.frame->isValue &&
      (modifier.frame->isGroup() || modifier.frame->isThing()) &&
      !modifier.relation.sense.has(Verb | Having | Inverted)) {
    return;
  }
  if (!step.sense().has(Negated) ||
      (modifier.kind != ModifierKind::Nothing && modifier.kind != ModifierKind::Ordering)) {
    // In "whose teacher is older than 50", what follows "is" is said of the teacher.
    const bool cutsClause = step.sense().has(Owning) && modifier.relation.sense.has(Inverted);
    absorb(modifier.relation, step.words);
    step.give(std::move(modifier), cutsClause ? Price{0.6, 0.6} : Price{});
  }
}

// In "does each vessel have", "each" is not a subject beside the vessel.
void leadWithSubject(const Step& step) {
  if (!step.modifier(0).relation.sense.has(Inverted)) {
    lead(step);
  }
}

void nothing(const Step& step) { step.give(Modifier{}); }

void ordering(const Step& step) {
  if (!step.has(0)) {
    step.give(Modifier{.kind = ModifierKind::Ordering, .relation = step.words});
  } else if (const Frame& keys = step.frame(0);
             !keys.outputs.empty() && !keys.pick && keys.order.empty() && keys.limit == 0 && !keys.isValue) {
    step.give(modifierOf(step, ModifierKind::Ordering, 0));
  }
}

// "from the oldest to the youngest", where no column is named.
void implyOrdering(const Step& step) {
  for (const Implied& implied : impliedBy(step.context, step.sense().notion)) {
    Modifier modifier = restrictionBy(fieldOf(step.context.model, implied.column));
    modifier.kind = ModifierKind::Ordering;
    modifier.relation.sense.direction = implied.sign * step.sense().direction;
    step.give(std::move(modifier), {implied.cost + 0.2, implied.cost / 2});
  }
}

void joinModifiers(const Step& step) {
  // "and who earns it" asks something more.
  if (step.modifier(1).kind == ModifierKind::Nothing) {
    return;
  }
  const bool any = step.sense().has(Alternative);
  // "not open or resolved" mostly denies both.
  const auto denies = [](const Modifier& part) {
    return part.relation.sense.has(Negated) ||
           (part.frame && part.frame->isValue && part.frame->conditions.back().negated);
  };
  const bool splitsDenial = any && denies(step.modifier(0)) && !denies(step.modifier(1));
  step.give(
      Modifier{.kind = any ? ModifierKind::Any : ModifierKind::All, .parts = {step.modifier(0), step.modifier(1)}},
      splitsDenial ? Price{0.6, 1.0} : Price{});
}

void attachModifier(const Step& step) {
  if (!step.frame(0).outputs.empty()) {
    step.giveAll(attach(step.context, step.frame(0), step.modifier(1)));
  }
}

// "rented films"
void attachBefore(const Step& step) {
  const Frame& head = step.frame(0);
  for (Priced<Frame>& frame : head.outputs.empty() || head.isUniversal ? std::vector<Priced<Frame>>()
                                                                       : attach(step.context, head, step.modifier(1))) {
    frame.value.isClosed = true;
    step.give(std::move(frame.value), frame.price);
  }
}

// "the youngest singer", "the 2014 concerts"
void qualify(const Step& step) {
  const Frame& head = step.frame(0);
  const Meaning& quality = *step.arguments[1];
  if (head.outputs.empty() ||
      (quality.frame->pick && (head.outputs[0].isAggregated() || isTime(step.context, head.outputs[0])))) {
    return;
  }
  const Modifier modifier{.kind = ModifierKind::Restriction, .frame = quality.frame};
  for (Priced<Frame>& frame : attach(step.context, head, modifier)) {
    // An adjective is seldom about another table.
    frame.price = frame.price + (quality.frame->pick ? Price{frame.price.cost, frame.price.cost} : Price{});
    step.give(std::move(frame.value), frame.price);
  }
}

// "for each country"
void group(const Step& step) {
  Frame frame = step.frame(0);
  const bool isBreakdown = step.sense().has(Breakdown);
  if (frame.outputs.empty() || !frame.order.empty() || std::ranges::any_of(frame.outputs, &Term::isAggregated) ||
      (frame.pick && !closePick(step.context, frame)) || frame.limit != 0 || (frame.isValue && isBreakdown)) {
    return;
  }
  const bool isAgent = step.sense().has(Agent) && !frame.isBare() &&
                       (frame.isPlural || !step.frame(0).isThing() || step.frame(0).pick ||
                        std::ranges::any_of(frame.conditions, [&](const Condition& condition) {
                          return condition.kind == ConditionKind::Test && condition.subject.path.empty() &&
                                 namesRow(step.context, condition.subject);
                        }));
  // "per employee" is not by the number of employees.
  if (frame.isLoose && frame.outputs[0].isPlain() && step.context.columnOf(frame.outputs[0]).isMeasure()) {
    return;
  }
  // In "sales by shop in 2024", the year is that of the sales.
  const bool takesPeriod = frame.hasBarePeriod && !frame.impliesTime && !isNameless(step.context.model, frame.root);
  frame.thing = mainPathOf(frame);
  frame.isLoose = false;
  for (Term& output : std::exchange(frame.outputs, {})) {
    output.isTally = false;
    addTerm(frame.groups, std::move(output));
  }
  frame.isBreakdown = isBreakdown;
  frame.isValue = frame.distinct = false;
  step.give(std::move(frame), {isAgent || takesPeriod ? 0.5 : 0});
}

}  // namespace

std::vector<NamedAction> modifierActions() {
  return {{"restrict", makeRestriction, true},
          {"restrictTwice", restrictTwice, true},
          {"happened", happened, true},
          {"lead", lead, true},
          {"leadWithSubject", leadWithSubject, true},
          {"doneTo", doneTo},
          {"havingSome", havingSome},
          {"attachBefore", attachBefore},
          {"dated", dated},
          {"timed", timed},
          {"timedThings", timedThings},
          {"repeated", repeated},
          {"doer", doer},
          {"kindOf", kindOf},
          {"nothing", nothing},
          {"group", group},
          {"ordering", ordering},
          {"implyOrdering", implyOrdering},
          {"joinModifiers", joinModifiers},
          {"attach", attachModifier},
          {"qualify", qualify}};
}

}  // namespace coa::reader
