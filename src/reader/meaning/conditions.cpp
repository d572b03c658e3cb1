// The actions that make tests, superlatives and groups. Their frames have no outputs.

#include <algorithm>

#include "reader/meaning/finish.h"
#include "reader/meaning/phrase.h"

namespace coa::reader {
namespace {

bool isOneOutput(const Frame& frame) {
  return frame.outputs.size() == 1 && frame.groups.empty() && frame.order.empty();
}

// "age above 20"
void test(const Step& step) {
  const Frame& field = step.frame(0);
  if (isOneOutput(field) && !field.isThing() && !field.pick && field.limit == 0) {
    // "category in 1997" is no category of that number.
    const Constant* number = step.constant(1, ConstantKind::Number);
    const bool isYear =
        number != nullptr && number->low >= 1900 && number->low <= 2100 && !isTime(step.context, field.outputs[0]);
    if (std::optional<Frame> frame = testedBy(step.context, field, step.comparisons(1))) {
      step.give(*std::move(frame),
                isYear && !step.sense().has(Copula) ? Price{0.8, field.isLoose ? 1.5 : 0.2} : Price{});
    }
  }
}

// "more than 3 orders", where the orders are rows or a column that counts them.
void testAmount(const Step& step) {
  const Comparisons& comparisons = step.comparisons(1);
  const Comparison& first = comparisons.parts[0];
  if (!isOneOutput(step.frame(0)) || (!first.values.empty() && first.values[0].kind != ConstantKind::Number) ||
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
  const bool isYear =
      first.op == Op::Equal && !first.values.empty() && first.values[0].low >= 1900 && first.values[0].low <= 2100;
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
  if (isOneOutput(frame) && !frame.pick && (!frame.isThing() || count(step.context, frame))) {
    if (std::optional<Frame> made = testedBy(step.context, std::move(frame), comparisons)) {
      step.give(*std::move(made));
    }
  }
}

void markTime(const Context& context, Frame& frame, int column) {
  frame.impliesTime = true;
  frame.guessesTime = !context.model.columns[column].isOwnTime;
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
  if (notion.empty()) {
    notion = isPeriod ? "@time" : value != nullptr && value->unit == "money" ? "price amount total cost salary" : "";
  }
  if (notion.empty() && value != nullptr && secondsIn(value->unit)) {
    notion = "duration length runtime";
  }
  // "singers over 40"
  const bool isAge = notion.empty() && value != nullptr && first.op > Op::Equal && first.op <= Op::Between &&
                     value->unit.empty() && value->low >= 10 && value->low < 120;
  notion = isAge ? "age -birth" : notion;
  for (const Implied& implied : impliedBy(step.context, notion)) {
    Comparisons own = comparisons;
    std::ranges::for_each(own.parts, [&](Comparison& part) { part.notion = isPeriod ? part.notion : notion; });
    if (std::optional<Frame> frame = testedBy(step.context, fieldOf(step.context.model, implied.column), own)) {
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

void denyValue(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.conditions.size() == 2) {
    negate(frame.conditions.back());
    step.give(std::move(frame));
  }
}

// Whether more of the word is more of the term. Nothing, when the word does not suit it.
std::optional<int> signOf(const Context& context, Term& term, const Sense& sense) {
  const bool time = isTime(context, term);
  // "last year" is a period.
  const bool isPeriod = sense.has(Rolling) && time && (term.grain != Grain::None || context.columnOf(term).isYear);
  if (isPeriod || (!makeNumeric(context, term) && !time)) {
    return std::nullopt;
  }
  if (sense.notion.empty() || (time && sense.has(Temporal))) {
    return 1;
  }
  const std::optional<Implied> fit =
      term.kind == TermKind::Column ? fitOf(context.model, term, sense.notion) : std::nullopt;
  return fit ? std::optional(fit->sign) : sense.notion.ends_with("@any") ? std::optional(1) : std::nullopt;
}

// The words carry the place, as in "second highest".
int nthIn(const Sense& sense) { return sense.number > 1 ? static_cast<int>(sense.number) : 0; }

void rankBy(Frame& frame, int sign, const Sense& sense) {
  if (frame.outputs[0].isAggregated()) {
    seal(frame);
  }
  frame.pick = Pick{.key = {frame.outputs[0], sign * sense.direction > 0}, .nth = nthIn(sense)};
  frame.thing = frame.outputs[0].path;
  frame.outputs.clear();
  frame.distinct = false;
}

bool takeLimit(const Step& step, std::size_t argument, Frame& frame) {
  constexpr double kMostRows = 1e6;
  const Constant* number = step.constant(argument, ConstantKind::Number);
  if (number == nullptr || number->low < 1 || number->low > kMostRows || !number->unit.empty() || frame.limit != 0) {
    return !step.has(argument);
  }
  frame.limit = static_cast<int>(number->low);
  return frame.limit == number->low;
}

// "the highest price" and "the most orders", as what something has.
void best(const Step& step) {
  Frame frame = step.frame(0);
  const Sense& sense = step.sense();
  const auto isNumberAsText = [&](Term& term) {
    return term.isPlain() && !step.context.columnOf(term).isIdentifier && !isTime(step.context, term) &&
           !frame.distinct && step.context.columnOf(term).scale > 1 && makeNumeric(step.context, term) && term.asNumber;
  };
  if (!isOneOutput(frame) || frame.pick || !takeLimit(step, 1, frame) ||
      (sense.has(Quantity) && !frame.outputs[0].isAggregated() && !isNumberAsText(frame.outputs[0]) &&
       !count(step.context, frame)) ||
      frame.isThing() || frame.outputs[0].overGroups != Aggregate::None) {
    return;
  }
  const Term& key = frame.outputs[0];
  // The highest rank may be the first or the last, and a thing's number says nothing of its size.
  const bool isUnclear =
      key.isPlain() && ((sense.notion.empty() && fitOf(step.context.model, key.id, "rank ranking")) ||
                        (frame.isLoose && step.context.columnOf(key).isIdentifier));
  if (const std::optional<int> sign = signOf(step.context, frame.outputs[0], sense)) {
    rankBy(frame, *sign, sense);
    frame.isLoose = false;
    step.give(std::move(frame), {0, isUnclear ? 1.3 : 0});
  }
}

// "the youngest"
void implyBest(const Step& step) {
  for (const Implied& implied : impliedBy(step.context, step.sense().notion)) {
    Frame frame = fieldOf(step.context.model, implied.column);
    if (makeNumeric(step.context, frame.outputs[0]) || isTime(step.context, frame.outputs[0])) {
      rankBy(frame, implied.sign, step.sense());
      frame.isLoose = true;
      step.give(std::move(frame), {implied.cost, implied.cost / 2});
    }
  }
}

// "the oldest 3 singers"
void implyBestOf(const Step& step) {
  std::vector<Priced<Meaning>> picks;
  implyBest({step.context, step.words, {}, picks});
  Frame head = step.frame(0);
  for (const Priced<Meaning>& pick :
       head.isThing() && takeLimit(step, 1, head) ? picks : std::vector<Priced<Meaning>>()) {
    step.giveAll(attach(step.context, head, {.kind = ModifierKind::Restriction, .frame = pick.value.frame}),
                 pick.price);
  }
}

// "the largest hall by area", "the first agent to be hired"
void bestBy(const Step& step) {
  std::vector<Priced<Meaning>> picks;
  best({step.context, step.words, {step.arguments[1]}, picks});
  for (const Priced<Meaning>& pick : step.frame(0).outputs.size() == 1 && !step.frame(0).outputs[0].isAggregated()
                                         ? picks
                                         : std::vector<Priced<Meaning>>()) {
    step.giveAll(attach(step.context, step.frame(0), {.kind = ModifierKind::Restriction, .frame = pick.value.frame}),
                 pick.price);
  }
}

// "the highest price", as a value.
void extreme(const Step& step) {
  Frame frame = step.frame(0);
  if (!frame.isField() || frame.pick || frame.limit != 0 || frame.outputs[0].overGroups != Aggregate::None) {
    return;
  }
  Term& term = frame.outputs[0];
  // "the top rated" are things, and not a rating.
  if (frame.isParticiple && term.isPlain() && !isTime(step.context, term) &&
      std::ranges::none_of(step.context.columnOf(term).words,
                           [](const std::string& word) { return isPastForm(word); })) {
    return;
  }
  // "the largest team" is not the one with the largest number.
  if (term.isPlain() && step.context.columnOf(term).isIdentifier && frame.isLoose) {
    return;
  }
  const std::optional<int> sign = signOf(step.context, term, step.sense());
  if (sign && nthIn(step.sense()) > 0) {
    if (!term.isAggregated()) {
      term.isTally = false;
      frame.pick = Pick{{term, *sign * step.sense().direction > 0},
                        rowAt(term.path, tableAt(step.context.model, frame.root, term.path)),
                        nthIn(step.sense())};
      frame.distinct = true;
      step.give(std::move(frame));
    }
  } else if (sign) {
    const Price price{term.isAggregated() || term.grain != Grain::None ? 0.8 : 0};
    (term.isAggregated() ? term.overGroups : term.aggregate) =
        *sign * step.sense().direction > 0 ? Aggregate::Maximum : Aggregate::Minimum;
    term.isTally = false;
    step.give(std::move(frame), price);
  }
}

// "the most common country"
void commonest(const Step& step) {
  const Frame& field = step.frame(0);
  if (field.outputs.size() != 1 || field.pick || field.outputs[0].isAggregated()) {
    return;
  }
  const Model& model = step.context.model;
  const Term& owner = field.outputs[0];
  const int table = tableAt(model, field.root, owner.path);
  const auto giveCounting = [&](const Path& path, Price price) {
    Frame frame = field;
    Term counted = rowAt(path, tableAt(model, field.root, path));
    counted.aggregate = Aggregate::Count;
    frame.pick = Pick{{std::move(counted), step.sense().direction > 0}, owner, nthIn(step.sense())};
    step.give(std::move(frame), price);
  };
  if (!owner.isRow()) {
    giveCounting(owner.path, {});
    return;
  }
  for (const int link : model.tables[table].children) {
    giveCounting(owner.path + downward(link),
                 {step.context.mentioned.contains(model.links[link].child) ? 0.1 : 0.3, 0.3});
  }
}

// "top 5", "the 3"
void limit(const Step& step) {
  Frame frame = step.frame(0);
  const bool isTop = step.sense().direction != 0;
  if (frame.outputs.empty() || !takeLimit(step, 1, frame) || (!isTop && frame.limit >= 1900 && frame.limit <= 2100)) {
    return;
  }
  frame.limit = std::max(frame.limit, 1);
  frame.fromBottom = step.sense().direction < 0;
  frame.isValue = false;
  step.give(std::move(frame), {isTop ? 0 : 0.1});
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
  frame.thing = mainPathOf(frame);
  frame.isLoose = false;
  for (Term& output : std::exchange(frame.outputs, {})) {
    output.isTally = false;
    addTerm(frame.groups, std::move(output));
  }
  frame.isBreakdown = isBreakdown;
  frame.isValue = frame.distinct = false;
  step.give(std::move(frame), {isAgent ? 0.5 : 0});
}

bool takeGrain(const Context& context, Term& term, Grain grain) {
  const Column& column = context.columnOf(term);
  term.grain = column.isYear ? Grain::None : grain;
  return grain != Grain::Half && (column.isYear ? grain == Grain::Year : isDate(context, columnTerm(term.id)));
}

// "month", "the year of the order date"
void timePart(const Step& step) {
  if (step.has(0)) {
    Frame frame = step.frame(0);
    if (frame.isField() && frame.outputs[0].isPlain() && frame.outputs[0].grain == Grain::None &&
        takeGrain(step.context, frame.outputs[0], step.sense().grain)) {
      step.give(std::move(frame));
    }
    return;
  }
  for (const Implied& implied : impliedBy(step.context, "@time")) {
    Frame frame = fieldOf(step.context.model, implied.column);
    markTime(step.context, frame, implied.column);
    if (takeGrain(step.context, frame.outputs[0], step.sense().grain)) {
      step.give(std::move(frame), {implied.cost + 0.1, implied.cost / 2});
    }
  }
}

// "how old", "when"
void implyField(const Step& step) {
  for (const Implied& implied : impliedBy(step.context, step.sense().notion)) {
    const bool isAge = implied.sign < 0 && step.context.model.columns[implied.column].isBirth &&
                       isDate(step.context, columnTerm(implied.column));
    if (implied.sign > 0 || isAge) {
      Frame frame = fieldOf(step.context.model, implied.column);
      frame.outputs[0].grain = isAge ? Grain::Age : Grain::None;
      frame.outputs[0].isTally = step.sense().has(Quantity);
      step.give(std::move(frame), {implied.cost, implied.cost / 2});
    }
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
          {"implyBestOf", implyBestOf},
          {"denyValue", denyValue},
          {"best", best},
          {"bestBy", bestBy},
          {"sameAs", sameAs},
          {"alike", alike, true},
          {"valuedAsVerb", valuedAsVerb, true},
          {"implyBest", implyBest},
          {"extreme", extreme},
          {"commonest", commonest},
          {"limit", limit},
          {"group", group},
          {"timePart", timePart},
          {"implyField", implyField}};
}

}  // namespace coa::reader
