// The actions that make tests. Their frames have no outputs.

#include <algorithm>

#include "reader/catalog/identifiers.h"
#include "reader/meaning/amounts.h"
#include "reader/meaning/finish.h"
#include "reader/meaning/phrase.h"
#include "reader/years.h"

namespace coa::reader {
namespace {

// "age above 20"
void test(const Step& step) {
  const Frame& field = step.frame(0);
  if (!field.isOneOutput() || field.isThing() || field.pick || field.limit != 0) {
    return;
  }
  const Context& context = step.context;
  const Term& subject = field.outputs[0];
  // "category in 1997" is no category of that number.
  const Constant* number = step.constant(1, ConstantKind::Number);
  const bool isYear = number != nullptr && looksLikeYear(number->low) && !isTime(context, subject);
  const auto give = [&](const Term& term, Price price = {}) {
    Frame tested = field;
    tested.outputs[0] = term;
    if (std::optional<Frame> frame = testedBy(context, std::move(tested), step.comparisons(1))) {
      step.give(*std::move(frame),
                price + (isYear && !step.sense().has(Copula) ? Price{0.8, field.isLoose ? 1.5 : 0.2} : Price{}));
    }
  };
  if (field.thing || subject.isTally || !isAdditive(context, subject)) {
    give(subject);
    return;
  }
  // "customers with revenue over 5000" is about all their orders together. With a quantity over 5, it may be about one.
  const bool isTotal = isTakings(context, subject);
  const bool mayBeTotal =
      isTotal || !isWordOfTable(context.columnOf(subject).words[0], context.model.tables[field.root]);
  const bool hasYardstick = step.comparisons(1).parts[0].values.empty();
  Term total = subject;
  // A tally is summed only once it has an owner with many, which is too late to find its yardstick.
  total.isTally = !hasYardstick;
  total.aggregate = hasYardstick ? Aggregate::Sum : Aggregate::None;
  if (mayBeTotal && step.comparisons(1).parts[0].op != Op::Known) {
    give(total);
  }
  give(subject, {isTotal ? 0.3 : 0});
}

// A smaller number is as likely to count rows, and a range of years to date them.
bool boundsAmount(const Comparisons& comparisons) {
  constexpr double kLeast = 100;
  return std::ranges::all_of(comparisons.parts, [](const Comparison& part) {
    return part.op > Op::Equal && part.op <= Op::Between && !part.isTemporal && part.notion.empty() &&
           !part.values.empty() && part.values[0].kind == ConstantKind::Number && part.values[0].unit.empty() &&
           part.values.back().low >= kLeast && !(part.op == Op::Between && looksLikeYear(part.values[0].low));
  });
}

// "customers whose payments exceed 3000" may be about their total, or about any one.
void testOwnAmount(const Step& step) {
  Frame amount = step.frame(0);
  if (!amount.isOneOutput() || amount.pick || amount.limit != 0 || !boundsAmount(step.comparisons(1)) ||
      !takeOwnAmount(step.context, amount)) {
    return;
  }
  for (const Aggregate aggregate : {Aggregate::None, Aggregate::Sum}) {
    amount.outputs[0].aggregate = aggregate;
    if (std::optional<Frame> frame = testedBy(step.context, amount, step.comparisons(1))) {
      step.give(*std::move(frame), {0, 0.1});
    }
    if (!amount.isPlural) {
      break;
    }
  }
}

// "invoices over 9000". For those "who paid over 9000", it is their total.
void implyAmount(const Step& step) {
  for (const int table : boundsAmount(step.comparisons(0)) ? step.context.mentioned : std::set<int>()) {
    Frame amount = thingOf(table);
    if (!takeOwnAmount(step.context, amount)) {
      continue;
    }
    amount.outputs[0].isTally = true;
    if (std::optional<Frame> frame = testedBy(step.context, std::move(amount), step.comparisons(0))) {
      frame->isLoose = true;
      step.give(*std::move(frame), {0.25, 0.1});
    }
  }
}

// "more than 3 orders", where the orders are rows or a column that counts them.
void testAmount(const Step& step) {
  const Comparisons& comparisons = step.comparisons(1);
  const Comparison& first = comparisons.parts[0];
  if (!step.frame(0).isOneOutput() || (!first.values.empty() && first.values[0].kind != ConstantKind::Number) ||
      first.op >= Op::Contains || step.frame(0).impliesTime || first.isTemporal) {
    return;
  }
  const bool isOne =
      comparisons.parts.size() == 1 && !first.negated && !first.values.empty() &&
      ((first.op == Op::AtLeast && first.values[0].low == 1) || (first.op == Op::Greater && first.values[0].low == 0));
  if (isOne && step.frame(0).isThing()) {
    step.give(step.frame(0));
    return;
  }
  // "the 1997 orders" are not so many.
  const bool isYear = first.op == Op::Equal && !first.values.empty() && looksLikeYear(first.values[0].low);
  Frame counted = step.frame(0);
  // In "with 5 stars have a pool", it is not the stars that have one.
  const bool isQualifiedColumn = counted.outputs[0].isPlain() && !counted.isBare();
  if (!isYear && first.notion.empty() && count(step.context, counted)) {
    if (std::optional<Frame> frame = testedBy(step.context, std::move(counted), comparisons)) {
      step.give(*std::move(frame), {(first.op == Op::Equal ? 0.15 : 0) + (isQualifiedColumn ? 0.3 : 0)});
    }
  }
}

// "a greater weight than 10", "above-average weight", "more orders than 3"
void testSplit(const Step& step) {
  const Sense& sense = step.sense();
  const FramePtr other = step.has(1) ? step.arguments[1]->frame : nullptr;
  if (other && !other->isField() && (!other->isThing() || other->isBare())) {
    return;
  }
  Comparisons comparisons = step.has(1) && !other
                                ? step.comparisons(1)
                                : Comparisons{{Comparison{.ofSubject = sense.aggregate, .other = other}}};
  comparisons.parts[0].op = sense.direction == 0 ? sense.op : sense.direction > 0 ? Op::Greater : Op::Less;
  comparisons.parts[0].notion = sense.notion;
  Frame frame = step.frame(0);
  if (frame.isOneOutput() && !frame.pick && (!frame.isThing() || count(step.context, frame))) {
    if (std::optional<Frame> made = testedBy(step.context, std::move(frame), comparisons)) {
      step.give(*std::move(made));
    }
  }
}

std::string_view notionOfUnit(std::string_view unit) {
  if (unit == "money") {
    return lore().money;
  }
  return secondsIn(unit) ? std::string_view(lore().durations) : "";
}

// "older than 20", "in 2014"
void implyTest(const Step& step) {
  const Comparisons& comparisons = step.comparisons(0);
  const Comparison& first = comparisons.parts[0];
  const Constant* value = first.values.empty() ? nullptr : first.values.data();
  const bool isPeriod = value != nullptr && (value->kind == ConstantKind::Period || value->unit == kWeekday);
  if (isPeriod && !step.sense().notion.empty()) {
    return;
  }
  std::string_view notion = !step.sense().notion.empty() ? step.sense().notion : first.notion;
  if (notion.empty() && value != nullptr) {
    notion = isPeriod ? "@time" : notionOfUnit(value->unit);
  }
  // "singers over 40"
  const bool isAge = notion.empty() && value != nullptr && first.op > Op::Equal && first.op <= Op::Between &&
                     value->unit.empty() && value->low >= 10 && value->low < 120;
  notion = isAge ? "age -birth" : notion;
  for (const Implied& implied : impliedBy(step.context, notion)) {
    Comparisons own = comparisons;
    std::ranges::for_each(own.parts, [&](Comparison& part) { part.notion = isPeriod ? part.notion : notion; });
    Frame field = fieldOf(step.context.model, implied.column);
    field.outputs[0].isTally = notion == lore().money && isAdditive(step.context, field.outputs[0]);
    if (std::optional<Frame> frame = testedBy(step.context, std::move(field), own)) {
      frame->isLoose = !isPeriod;
      if (isPeriod) {
        markTime(step.context, *frame, implied.column);
      }
      step.give(*std::move(frame), Price{implied.cost, implied.cost / 2} +
                                       (isAge || first.op >= Op::Contains ? Price{0.4, 0.2} : Price{}));
    }
  }
}

// "the 2014 concerts", "last month's revenue"
void qualifyByTime(const Step& step) {
  std::vector<Priced<Meaning>> tests;
  implyTest({step.context, {}, {step.arguments[1]}, tests});
  for (const Priced<Meaning>& test : step.frame(0).outputs.empty() ? std::vector<Priced<Meaning>>() : tests) {
    step.giveAll(attach(step.context, step.frame(0), {.kind = ModifierKind::Restriction, .frame = test.value.frame}),
                 test.price);
  }
}

// "country France", "billed to France": the value has to be in one of the columns named.
void valued(const Step& step) {
  const Frame& field = step.frame(0);
  const Frame& value = step.frame(1);
  const Condition& test = value.conditions.back();
  const auto holdsIt = [&](const Term& output) { return output.isPlain() && samePlace(output, test.subject); };
  const auto isNamed = [&](const Condition& other) {
    return other.kind != ConditionKind::Test || std::ranges::any_of(field.outputs, [&](const Term& output) {
             return output.isPlain() && samePlace(output, other.subject);
           });
  };
  if (!field.isBare() || field.root != value.root || test.kind != ConditionKind::Test ||
      std::ranges::none_of(field.outputs, holdsIt) || !std::ranges::all_of(value.conditions, isNamed) ||
      (step.sense().has(Negated) && value.conditions.size() > 2)) {
    return;
  }
  // In "the titles of the History department", History is no title.
  if (step.sense().has(Preposition) && field.isPlural && test.values.size() == 1 &&
      namesRow(step.context, test.subject)) {
    return;
  }
  Frame frame = value;
  frame.port = field.port;
  frame.namesColumn = true;
  if (step.sense().has(Negated)) {
    negate(frame.conditions.back());
  }
  step.give(std::move(frame));
}

// "in the same town as Kim"
void sameAs(const Step& step) {
  const Frame& field = step.frame(0);
  const Frame& other = step.frame(1);
  // "as their advisor" would differ from row to row.
  const auto isPresence = [](const Condition& own) { return own.kind == ConditionKind::Present; };
  if (field.outputs.size() != 1 || field.outputs[0].isAggregated() || !field.isBare() || !other.isThing() ||
      (!other.pick && std::ranges::all_of(other.conditions, isPresence))) {
    return;
  }
  for (Priced<Frame>& theirs : attach(step.context, field, restrictionBy(other))) {
    if (std::optional<Finished> finished = finish(step.context, std::move(theirs.value), {.isInner = true})) {
      Frame frame = conditionOn(field.root, {.kind = ConditionKind::Among,
                                             .owner = field.outputs[0],
                                             .query = std::make_shared<const Query>(std::move(finished->query))});
      step.give(std::move(frame), theirs.price);
    }
  }
}

// "whose home address differs from their postal address"
void alike(const Step& step) {
  const Model& model = step.context.model;
  std::vector<Term> columns;
  for (const Frame* side : {&step.frame(0), &step.frame(1)}) {
    if (side->isThing() && side->port.size() == 1 && side->conditions.size() == 2 &&
        linkOf(model, side->port[0]).from.size() == 1) {
      columns.push_back(columnTerm(linkOf(model, side->port[0]).from[0]));
    } else if (side->isField() && side->isBare() && side->outputs[0].isPlain() &&
               side->outputs[0].grain == Grain::None) {
      columns.push_back(columnTerm(side->outputs[0].id));
    } else {
      return;
    }
  }
  const Column& left = step.context.columnOf(columns[0]);
  const Column& right = step.context.columnOf(columns[1]);
  if (&left != &right && left.table == right.table && left.kind == right.kind && left.kind != ValueKind::Other &&
      left.isIdentifier == right.isIdentifier) {
    step.give(conditionOn(
        left.table, {.kind = ConditionKind::Test,
                     .negated = step.sense().has(Negated),
                     .subject = {.kind = TermKind::Formula, .operation = kCompared, .operands = std::move(columns)}}));
  }
}

// "refereed by Nash"
void valuedAsVerb(const Step& step) {
  if (step.frame(0).isVerbal) {
    valued(step);
  }
}

// "full time", where a column of that name holds yes or no.
void flagged(const Step& step) {
  const Frame& field = step.frame(0);
  if (!field.isField() || !field.outputs[0].isPlain() || field.isLoose || field.isPlural ||
      field.outputs[0].isGeneric) {
    return;
  }
  const int id = field.outputs[0].id;
  const Column& column = step.context.model.columns[id];
  if (column.kind != ValueKind::Text || column.isFlag || column.isName || column.isIdentifier) {
    return;
  }
  if (const TextShape& shape = step.context.shapeOf(id); shape.holds == Holds::Words && !shape.yes.empty()) {
    step.give(valueFrame(step.context.model, id, {shape.yes}));
  }
}

void denyValue(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.conditions.size() == 2) {
    negate(frame.conditions.back());
    step.give(std::move(frame));
  }
}

}  // namespace

std::optional<Frame> testedBy(const Context& context, Frame frame, const Comparisons& comparisons) {
  if (frame.outputs[0].isAggregated()) {
    seal(frame);
  }
  std::vector<Conditions> tests;
  for (const Comparison& comparison : comparisons.parts) {
    std::optional<Condition> test = testOf(context, frame.outputs[0], comparison);
    if (!test) {
      return std::nullopt;
    }
    tests.push_back({*std::move(test)});
  }
  if (comparisons.any) {
    frame.conditions.push_back(alternativesOf(std::move(tests)));
  } else {
    std::ranges::for_each(tests, [&](Conditions& test) { addConditions(frame.conditions, std::move(test)); });
  }
  frame.thing = frame.outputs[0].isAggregated() ? frame.outputs[0].path : mainPathOf(frame);
  frame.outputs.clear();
  frame.distinct = frame.isLoose = false;
  return frame;
}

std::vector<NamedAction> conditionActions() {
  return {{"test", test},
          {"testAmount", testAmount},
          {"implyTest", implyTest},
          {"valued", valued, true},
          {"testSplit", testSplit},
          {"qualifyByTime", qualifyByTime},
          {"denyValue", denyValue},
          {"flagged", flagged},
          {"sameAs", sameAs},
          {"alike", alike, true},
          {"valuedAsVerb", valuedAsVerb, true},
          {"testOwnAmount", testOwnAmount},
          {"implyAmount", implyAmount}};
}

}  // namespace coa::reader
