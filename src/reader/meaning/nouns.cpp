// The actions that make one noun phrase out of another: compounds, counts and aggregates.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/phrase.h"
#include "reader/meaning/plausibility.h"

namespace coa::reader {
namespace {

metric::Nature natureOf(const Context& context, const Term& term) {
  return context.model.metrics[term.id].definition.nature;
}

// Whether the word says what the metric is already.
bool describes(Aggregate aggregate, metric::Nature nature) {
  using enum metric::Nature;
  switch (aggregate) {
    case Aggregate::Sum:
      return nature <= Sum || nature == Other;
    case Aggregate::Average:
      return nature == Average;
    case Aggregate::Minimum:
      return nature == Minimum;
    default:
      return aggregate == Aggregate::Maximum && nature == Maximum;
  }
}

bool aggregateTerm(const Context& context, Term& term, Aggregate aggregate) {
  const bool isExtreme = aggregate == Aggregate::Minimum || aggregate == Aggregate::Maximum;
  if (term.isAggregated()) {
    const bool isSaidTwice = term.kind == TermKind::Metric
                                 ? describes(aggregate, natureOf(context, term))
                                 : aggregate == Aggregate::Sum && term.aggregate <= Aggregate::Sum;
    if (term.overGroups != Aggregate::None || (!isSaidTwice && aggregate == Aggregate::Sum)) {
      return false;
    }
    term.overGroups = isSaidTwice ? Aggregate::None : aggregate;
    return true;
  }
  const bool isMeaningless = term.isPlain() && !isExtreme && context.columnOf(term).isIdentifier;
  if (term.isRow() || isMeaningless || (!makeNumeric(context, term) && !(isExtreme && isTime(context, term)))) {
    return false;
  }
  term.aggregate = aggregate;
  term.isTally = false;
  return true;
}

// The "total price" of an order is not the sum of its unit prices, nor its "total discount" a sum of percentages.
bool isRate(const Context& context, const Term& term) {
  if (!term.isPlain()) {
    return false;
  }
  const Column& column = context.columnOf(term);
  return (column.unit && column.unit->dimension == "share") ||
         (hasAnyOf(column.words, lore().perUnit) && fitOf(context.model, term.id, lore().unitPrices));
}

// "the average price and weight", "the total number of pupils and teachers"
bool takesAggregateOfList(const Context& context, const Term& item, Aggregate wanted) {
  return item.isPlain() ? !context.columnOf(item).isTime && !context.columnOf(item).isIdentifier
                        : wanted == Aggregate::Sum && item.aggregate == Aggregate::Count;
}

void aggregate(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.isThing() &&
      (!takeAmount(step.context, frame, step.sense().has(Numeric)) || (frame.isThing() && step.sense().has(Numeric)))) {
    return;
  }
  const Aggregate wanted = step.sense().aggregate;
  // "the average refund" is an amount, where refunds have one.
  if (frame.isThing() && !frame.isPlural && !frame.isValue && wanted == Aggregate::Average &&
      isNameless(step.context.model, frame.outputs[0].id)) {
    takeAmount(step.context, frame, true);
  }
  // "average monthly revenue" is over the months' totals, which is another action.
  const bool isOverRows = wanted != Aggregate::Sum && frame.isField() && !frame.groups.empty() &&
                          frame.groups[0].grain != Grain::None && isAdditive(step.context, frame.outputs[0]);
  // "total orders", "average orders per customer"
  const bool counts = frame.isThing() || (frame.isField() && frame.distinct && wanted == Aggregate::Sum);
  if (frame.outputs.empty() || !closePick(step.context, frame) || frame.pick ||
      (counts && !count(step.context, frame))) {
    return;
  }
  if (wanted == Aggregate::Sum && frame.isLoose && isRate(step.context, frame.outputs[0])) {
    return;
  }
  const bool isList = frame.outputs.size() > 1;
  for (Term& output : frame.outputs) {
    if ((isList && !takesAggregateOfList(step.context, output, wanted)) ||
        !aggregateTerm(step.context, output, wanted)) {
      return;
    }
  }
  // "the average claim amount" is more likely over claims than over totals of them.
  const bool isOverMetric = frame.outputs[0].kind == TermKind::Metric && frame.outputs[0].overGroups != Aggregate::None;
  step.give(std::move(frame), counts ? Price{0.25, 0.1}
                                     : Price{isOverMetric ? 0.8
                                             : isOverRows ? 0.3
                                                          : 0,
                                             isOverRows ? 1.2 : 0});
}

void giveOverTotals(const Step& step, Frame total) {
  if (step.sense().aggregate != Aggregate::Sum && total.isField() && isAdditive(step.context, total.outputs[0]) &&
      !hasAnyOf(step.context.columnOf(total.outputs[0]).words, lore().intensive)) {
    total.outputs[0].aggregate = Aggregate::Sum;
    total.outputs[0].overGroups = step.sense().aggregate;
    total.outputs[0].isTally = false;
    step.giveAll(attach(step.context, total, step.modifier(1)));
  }
}

// "the average monthly amount" is that of the months' totals.
void overTotals(const Step& step) { giveOverTotals(step, step.frame(0)); }

// "average revenue per customer" and "average payments per member" may be one figure, as well as one for each owner.
// So may "max payments per member", as "max payment per member" may not. That figure may go by their number too.
void overTakings(const Step& step) {
  Frame total = step.frame(0);
  const FramePtr& owners = step.modifier(1).frame;
  const Aggregate wanted = step.sense().aggregate;
  if (wanted == Aggregate::Sum || !owners || !owners->isGroup() ||
      (total.isThing() && !takeAmount(step.context, total)) || !total.isField()) {
    return;
  }
  const bool isPerRow = owners->groups[0].isRow() && owners->root != total.root;
  const bool isPerPeriod = owners->groups[0].grain != Grain::None;
  const bool areRows = step.frame(0).isThing() && total.isPlural;
  if (Frame counted = step.frame(0); areRows && count(step.context, counted)) {
    counted.outputs[0].overGroups = wanted;
    step.giveAll(attach(step.context, counted, step.modifier(1)));
  }
  const bool isMany =
      total.isPlural && total.outputs[0].isPlain() && isNamedInPlural(step.context.columnOf(total.outputs[0]));
  if (areRows || (isMany && (isPerRow || isPerPeriod)) ||
      (wanted == Aggregate::Average && (isPerRow || isTakings(step.context, total.outputs[0])))) {
    giveOverTotals(step, std::move(total));
  }
}

// "the minimum and the maximum age"
void alsoAggregate(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.outputs.empty() || frame.outputs[0].kind != TermKind::Column ||
      frame.outputs[0].aggregate <= Aggregate::Count) {
    return;
  }
  Term term = frame.outputs[0];
  term.aggregate = Aggregate::None;
  if (aggregateTerm(step.context, term, step.sense().aggregate)) {
    frame.outputs.insert(frame.outputs.begin(), std::move(term));
    step.give(std::move(frame));
  }
}

// "How many goalkeepers" are those who have that position, and not the one row that spells it out.
void countUsesOfCode(const Model& model, Frame& frame) {
  if (frame.isValue && frame.isThing() && frame.outputs[0].path.empty() && model.tables[frame.root].isLookup) {
    const int link = model.tables[frame.root].children[0];
    frame.thing = Path(1, downward(link));
    frame.outputs[0] = rowAt(*frame.thing, model.links[link].child);
  }
}

// "How many Kettles did we sell" does not ask how many products have that name.
bool isOneKindOfThing(const Context& context, const Frame& frame) {
  if (!frame.isValue || !frame.isThing() || frame.isPlural || frame.namesColumn || frame.conditions.size() != 2 ||
      !frame.outputs[0].path.empty()) {
    return false;
  }
  const Table& table = context.model.tables[frame.root];
  const Term& named = frame.conditions.back().subject;
  return named.isPlain() && table.shown == std::vector{named.id} && !table.children.empty();
}

void countOf(const Step& step) {
  Frame frame = step.frame(0);
  countUsesOfCode(step.context.model, frame);
  const bool countsOne = isOneKindOfThing(step.context, frame);
  if (count(step.context, frame)) {
    const Term& term = frame.outputs[0];
    const bool countsValues = term.kind == TermKind::Column && term.distinct && !step.frame(0).distinct;
    // A column holds the number of something only where it is named as many things are.
    const bool isOddTally =
        term.isPlain() && !frame.isPlural && !hasAnyOf(step.context.columnOf(term).words, lore().additive);
    step.give(std::move(frame), isOddTally || countsOne ? Price{0.3, 1.3} : Price{countsValues ? 0.15 : 0});
  }
}

// "the count", with nothing after it.
void someCount(const Step& step) {
  for (const int table : step.context.mentioned) {
    step.give(Frame{.root = table, .outputs = {Term{.kind = TermKind::SomeCount}}}, {0.2, 0.1});
  }
}

void distinct(const Step& step) {
  if (Frame frame = step.frame(0); !frame.outputs.empty() && !frame.outputs[0].isAggregated()) {
    frame.distinct = true;
    step.give(std::move(frame));
  }
}

void all(const Step& step) {
  Frame frame = step.frame(0);
  frame.isUniversal = true;
  // In "are all closed" it says more than "the".
  if (!isParticipleValue(frame)) {
    step.give(std::move(frame));
  }
}

// "how much freight"
void amount(const Step& step) {
  if (Frame frame = step.frame(0); frame.isField() && makeNumeric(step.context, frame.outputs[0])) {
    frame.outputs[0].isTally = frame.outputs[0].isPlain();
    step.give(std::move(frame));
  }
}

// "how much did Kim pay", where the verb names a table that has one amount.
void amountOf(const Step& step) {
  if (step.words.viaTable < 0) {
    return;
  }
  if (Frame frame = thingOf(step.words.viaTable); takeAmount(step.context, frame, true)) {
    frame.outputs[0].isTally = true;
    frame.thing.reset();
    step.give(std::move(frame), {0, 0.1});
  }
}

// "how much has Kim paid", where the verb names a time of such a table.
void amountDone(const Step& step) {
  const Frame& verb = step.frame(0);
  if (!verb.isVerbal || !verb.isField() || !verb.outputs[0].isPlain() || !isTime(step.context, verb.outputs[0])) {
    return;
  }
  const Column& time = step.context.columnOf(verb.outputs[0]);
  if (Frame frame = thingOf(verb.root);
      !time.isOwnTime && !hasAnyOf(time.words, lore().deadlines) && takeAmount(step.context, frame, true)) {
    frame.outputs[0].isTally = true;
    frame.thing.reset();
    frame.conditions.push_back({.kind = ConditionKind::Test, .subject = verb.outputs[0], .op = Op::Known});
    step.give(std::move(frame), {0, 0.1});
  }
}

void everything(const Step& step) {
  if (Frame frame = step.frame(0); frame.isThing()) {
    frame.outputs[0].detail = Detail::Everything;
    step.give(std::move(frame));
  }
}

// "the name of the country", where the country is a column of text.
void labelled(const Step& step) {
  const Frame& frame = step.frame(0);
  if (frame.isField() && frame.outputs[0].isPlain() && !frame.outputs[0].isGeneric &&
      step.context.columnOf(frame.outputs[0]).kind == ValueKind::Text &&
      !step.context.columnOf(frame.outputs[0]).isIdentifier) {
    step.give(frame);
  }
}

// "the age value", "the amount of horsepower". "The value of stock" is money, and not the quantity in stock.
void measured(const Step& step) {
  Frame frame = step.frame(0);
  if (!frame.isField() || !makeNumeric(step.context, frame.outputs[0])) {
    return;
  }
  const auto fits = [&](std::string_view notion) {
    return frame.outputs[0].isPlain() && fitOf(step.context.model, frame.outputs[0].id, notion);
  };
  if (step.sense().notion.empty() || !fits(lore().quantities) || fits(lore().money)) {
    step.give(step.frame(0));
  }
}

// A noun before another: "French singers", "singer name", "car makers".
void compound(const Step& step) {
  const Frame& first = step.frame(0);
  const Frame& head = step.frame(1);
  if (!first.isThing() || head.outputs.empty() || head.isClosed || head.isUniversal || head.limit != 0 ||
      first.limit != 0 || first.pick || (head.isValue && !first.isValue)) {
    return;
  }
  const Price plural{first.isPlural && !first.isValue ? 0.3 : 0};
  const std::vector<Route>& routes = step.context.routes.between(head.root, first.root);
  const bool isSubtype = !routes.empty() && routes[0].path.size() == 1 && goesDown(routes[0].path[0]) &&
                         linkOf(step.context.model, routes[0].path[0]).isOneToOne;
  if (first.isBare() && head.isThing() && head.port.empty() && !isSubtype) {
    // It only says what sort of thing the head is, and asks for no such row.
    if (first.root == head.root) {
      step.give(head, plural + Price{0.3});
    } else if (!routes.empty() && !routes[0].isGuess) {
      step.give(head, plural + Price{0.15 + routes[0].cost / 2, 0.2});
    }
    return;
  }
  for (Priced<Frame>& joined : attach(step.context, head, restrictionBy(first))) {
    // "order value" is the order's own, and not some amount of its refunds.
    const Term& output = joined.value.outputs[0];
    if (head.isLoose && output.isPlain() && step.context.columnOf(output).isMeasure() && first.isBare() &&
        recordsEvents(step.context.model, first.root) &&
        isToMany(step.context.model, between(mainPathOf(joined.value), output.path))) {
      joined.price.doubt += 0.8;
    }
    // Two values make a name: "Ada Lovelace".
    joined.value.isValue = head.isValue && first.root == head.root;
    if (!head.isValue ||
        (joined.value.isValue && !samePlace(first.conditions.back().subject, head.conditions.back().subject))) {
      step.give(std::move(joined.value), joined.price + plural);
    }
  }
}

// "the singer Joe", "the genre named Rock"
void named(const Step& step) {
  const Frame& thing = step.frame(0);
  const Frame& value = step.frame(1);
  if (!thing.isThing() || thing.isValue || thing.root != value.root || thing.pick || !mainPathOf(value).empty()) {
    return;
  }
  const Condition& test = value.conditions.back();
  // "the city of Paris" is Paris, but "the friends of Kim" are not Kim.
  if (step.sense().has(Preposition) && (thing.isPlural || !thing.port.empty())) {
    return;
  }
  const bool isName = !value.isValue || test.kind != ConditionKind::Test ||
                      (namesRow(step.context, test.subject) || step.context.columnOf(test.subject).isIdentifier);
  Frame frame = thing;
  addConditions(frame.conditions, value.conditions);
  frame.isValue = thing.isBare() && value.isValue;
  frame.isParticiple = isParticipleValue(value);
  step.give(std::move(frame), isName ? Price{} : Price{0.3, 0.2});
}

// "the name and year of the song", where the columns are "song name" and "song year".
void faceted(const Step& step) {
  constexpr double kForLeavingOut = 0.7;
  const Frame& fields = step.frame(0);
  const auto isOfFacet = [&](const Term& term) {
    return term.isPlain() &&
           std::ranges::any_of(step.frame(1).outputs, [&](const Term& own) { return samePlace(own, term); });
  };
  if (fields.outputs.size() > 1 && fields.root == step.frame(1).root &&
      std::ranges::all_of(fields.outputs, isOfFacet)) {
    step.give(fields, {-kForLeavingOut * static_cast<double>(fields.outputs.size()),
                       -0.2 * static_cast<double>(fields.outputs.size())});
  }
}

// "the distribution of tickets", "the breakdown of priorities"
void distribution(const Step& step) {
  Frame frame = step.frame(0);
  if (frame.outputs.size() != 1 || frame.isValue) {
    return;
  }
  Term& term = frame.outputs[0];
  frame.isBreakdown = true;
  if (term.isPlain() && !step.context.columnOf(term).isMeasure()) {
    if (isTime(step.context, term) || namesRow(step.context, term)) {
      return;
    }
    frame.groups.push_back(term);
    term = rowAt(term.path, step.context.columnOf(term).table);
  }
  if (term.isRow() || term.isAggregated() || isAdditive(step.context, term)) {
    frame.needsGroups = true;
    step.give(std::move(frame));
  }
}

// "order 10248" is that of the key, or of a column such as "order number".
void numbered(const Step& step) {
  const Frame& thing = step.frame(0);
  const Table& table = step.context.model.tables[thing.root];
  if (!thing.isThing() || !thing.isBare() || thing.isPlural || step.constant(1, ConstantKind::Number) == nullptr) {
    return;
  }
  for (const int id : table.columns) {
    const Words& words = step.context.model.columns[id].words;
    const bool isOwnNumber = !words.empty() && lore().ownNumbers.contains(words.back()) &&
                             Words(words.begin(), words.end() - 1) == table.words;
    std::optional<Condition> test = isOwnNumber || table.key == std::vector{id}
                                        ? testOf(step.context, columnTerm(id), step.comparisons(1).parts[0])
                                        : std::nullopt;
    if (test) {
      Frame frame = thing;
      frame.conditions.push_back(*std::move(test));
      frame.isValue = true;
      step.give(std::move(frame), {0.15, 0.1});
    }
  }
}

bool isGivenBack(const Model& model, int column) {
  const Column& own = model.columns[column];
  return hasAnyOf(own.words, lore().givenBack) || hasAnyOf(model.tables[own.table].words, lore().givenBack);
}

// "how old", "when"
void implyField(const Step& step) {
  for (const Implied& implied : impliedBy(step.context, step.sense().notion)) {
    const bool isAge = implied.sign < 0 && step.context.model.columns[implied.column].isBirth &&
                       isDate(step.context, columnTerm(implied.column));
    const bool isNotSpent = step.sense().has(Quantity) && isGivenBack(step.context.model, implied.column);
    if ((implied.sign > 0 || isAge) && !isNotSpent) {
      Frame frame = fieldOf(step.context.model, implied.column);
      frame.outputs[0].grain = isAge ? Grain::Age : Grain::None;
      frame.outputs[0].isTally = step.sense().has(Quantity);
      step.give(std::move(frame), {implied.cost, implied.cost / 2});
    }
  }
}

}  // namespace

bool takeAmount(const Context& context, Frame& frame, bool isSum) {
  const Table& table = context.model.tables[frame.outputs[0].id];
  const bool hasMeasure =
      std::ranges::any_of(table.columns, [&](int id) { return context.model.columns[id].isMeasure(); });
  if (!isSum && (!hasMeasure || !lore().additive.contains(nounOf(table)))) {
    return true;
  }
  std::vector<int> amounts;
  std::ranges::copy_if(table.columns, std::back_inserter(amounts), [&](int id) {
    return context.model.columns[id].isMeasure() && fitOf(context.model, id, lore().amounts);
  });
  // Beside a "tax amount", the amount of an order is its "order amount" or "total amount".
  const auto isOfPart = [&](int id) {
    return std::ranges::any_of(context.model.columns[id].words, [&](const std::string& word) {
      return !hasWord(table.words, word) && std::ranges::count(partsOf(lore().amounts, ' '), word) == 0;
    });
  };
  if (!std::ranges::all_of(amounts, isOfPart)) {
    std::erase_if(amounts, isOfPart);
  }
  // A price is the whole amount where nothing says how many were sold.
  const auto fits = [&](std::string_view notion) {
    return [&context, notion](int id) {
      return context.model.columns[id].isMeasure() && fitOf(context.model, id, notion);
    };
  };
  if (amounts.empty() && std::ranges::none_of(table.columns, fits(lore().quantities))) {
    std::ranges::copy_if(table.columns, std::back_inserter(amounts), fits(lore().prices));
  }
  if (amounts.size() == 1) {
    frame.outputs[0] = {.kind = TermKind::Column, .path = frame.outputs[0].path, .id = amounts[0]};
  }
  return amounts.size() == 1;
}

bool takeOwnAmount(const Context& context, Frame& frame) {
  return frame.isThing() && isNameless(context.model, frame.outputs[0].id) && takeAmount(context, frame, true);
}

bool count(const Context& context, Frame& frame) {
  if (frame.outputs.size() != 1 || !closePick(context, frame) || frame.pick) {
    return false;
  }
  Term& term = frame.outputs[0];
  if (term.kind == TermKind::Metric) {
    return natureOf(context, term) <= metric::Nature::Sum;
  }
  if (term.isAggregated() || term.kind == TermKind::Formula || (term.isPlain() && context.columnOf(term).isFlag)) {
    return false;
  }
  // "signups" and "booked most" are not about so many different dates.
  if (isTime(context, term) && (frame.isLoose || frame.isParticiple) && !context.columnOf(term).isYear &&
      !frame.distinct) {
    return false;
  }
  if (term.isPlain() && !frame.distinct &&
      (context.columnOf(term).isMeasure() || (countsThings(context, term) && makeNumeric(context, term)))) {
    term.isTally = true;
    return true;
  }
  term.aggregate = Aggregate::Count;
  term.distinct = term.kind == TermKind::Column;
  term.isTally = frame.distinct = frame.isValue = false;
  return true;
}

std::vector<NamedAction> nounActions() {
  return {{"aggregate", aggregate},   {"alsoAggregate", alsoAggregate},
          {"overTotals", overTotals}, {"overTakings", overTakings},
          {"count", countOf},         {"someCount", someCount},
          {"distinct", distinct},     {"everything", everything},
          {"labelled", labelled},     {"measured", measured},
          {"compound", compound},     {"named", named},
          {"numbered", numbered},     {"all", all},
          {"amount", amount},         {"amountOf", amountOf},
          {"amountDone", amountDone}, {"faceted", faceted},
          {"implyField", implyField}, {"distribution", distribution}};
}

}  // namespace coa::reader
