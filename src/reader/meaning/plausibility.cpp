#include "reader/meaning/plausibility.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/traversal.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

bool isBareVerb(const Relation& relation) {
  return relation.sense.has(Verb) && relation.viaTable < 0 && relation.viaLink < 0;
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

std::ptrdiff_t timesIn(const Model& model, int table) {
  return std::ranges::count_if(model.tables[table].columns,
                               [&](int id) { return model.columns[id].timeCost != kNever; });
}

// In "revenue and refunds by month", each has a time of its own.
bool hasTimeOfItsOwn(const Context& context, const Frame& head, const Path& timed) {
  bool found = false;
  for (const Term& output : head.outputs) {
    forTermsOf(output, [&](const Term& term) {
      const bool isFigure =
          term.kind == TermKind::Row || (term.kind == TermKind::Column && context.columnOf(term).isMeasure());
      found |=
          isFigure && term.path != timed && recordsEvents(context.model, tableAt(context.model, head.root, term.path));
    });
  }
  return found && std::ranges::any_of(head.outputs, [&](const Term& output) {
           return output.path == timed && (output.isAggregated() || !output.isPlain() || isAdditive(context, output));
         });
}

// Of a frame that implies a time and does not show it: it groups by it, ranks by it or tests it.
const Term& impliedTimeOf(const Frame& frame) {
  return !frame.groups.empty() ? frame.groups[0] : frame.pick ? frame.pick->key.term : frame.conditions.back().subject;
}

// "closed orders last month" were closed then, and not opened.
bool passesOverVerb(const Context& context, const Frame& head, const Frame& timed) {
  const Term& time = impliedTimeOf(timed);
  const auto saysItHappened = [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.op == Op::Known && !test.negated && isTime(context, test.subject);
  };
  const auto isIt = [&](const Condition& test) { return saysItHappened(test) && test.subject.id == time.id; };
  return std::ranges::any_of(head.conditions, saysItHappened) && std::ranges::none_of(head.conditions, isIt);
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
    const int own =
        tableAt(model, head.root, head.conditions.empty() ? mainPathOf(head) : head.conditions.back().subject.path);
    return timesIn(model, other.root) > 1 || (own != other.root && timesIn(model, own) > 0);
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

// "repairs this year" have dates of their own. They are not those of the buildings built this year nor, unless a verb
// says so, those with a payment this year.
bool passesOverOwnTimes(const Context& context, const Frame& head, const Relation& relation, const Path& timed) {
  const Path main = isAdditive(context, head.outputs[0]) ? head.outputs[0].path : mainPathOf(head);
  const Model& model = context.model;
  const int table = tableAt(model, head.root, main);
  const int other = tableAt(model, head.root, timed);
  const bool isOfParts = relation.viaTable != other && head.outputs[0].path == main;
  return isNameless(model, table) && timesIn(model, table) > 0 &&
         (isToMany(model, between(main, timed)) ? isOfParts : !isNameless(model, other));
}

// What speaks against the column that was taken for a time that names none.
Price priceOfTime(const Context& context, const Frame& head, const Frame& other, const Relation& relation,
                  const Joined& joined) {
  const Path main = mainPathOf(head);
  const Path way = between(joined.at, main);
  Price price;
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
  // A refund's time is its own, sooner than that of its order.
  const bool passesOverOwn = !way.empty() && head.outputs[0].kind != TermKind::Metric &&
                             !isToMany(context.model, reversed(way)) && head.outputs[0].path == main &&
                             recordsEvents(context.model, tableAt(context.model, head.root, main));
  price.cost += passesOverOwn ? 0.25 : 0;
  // In "leases in Riverside in 2024", the year is that of the leases.
  price.cost += head.isValue && way.empty() && !isNameless(context.model, head.root) ? 0.6 : 0;
  if (head.outputs[0].kind != TermKind::Metric && passesOverOwnTimes(context, head, relation, joined.at)) {
    price = price + Price{0.8, 1.2};
  }
  price.doubt += hasTimeOfItsOwn(context, head, joined.at) ? 1.2 : 0;
  if (other.outputs.empty() && passesOverVerb(context, head, joined.frame)) {
    price = price + Price{0.6, 0.6};
  }
  return price;
}

}  // namespace

bool isCalledByName(const Context& context, const Frame& frame) {
  return !frame.namesColumn && std::ranges::any_of(frame.conditions, [&](const Condition& test) {
    return test.kind == ConditionKind::Test && test.subject.path == mainPathOf(frame) &&
           namesRow(context, test.subject);
  });
}

bool isParticipleValue(const Frame& frame) {
  return frame.isValue && !frame.conditions.back().values.empty() &&
         isPastForm(text::foldCase(frame.conditions.back().values[0].text));
}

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
  // "the top expenses by category" may well be the categories' totals.
  if (head.guessesRanking && (other.isBreakdown || (sense.has(Agent) && other.isBare()))) {
    return true;
  }
  // "by March" is a deadline.
  if ((saysItIs(context.model, head, other, relation) && !way.empty()) ||
      (sense.has(Agent) && other.impliesTime && other.groups.empty() && other.outputs.empty())) {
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
  // "total salary by class" is not one figure for all who have a class.
  if (sense.has(Agent) && !sense.has(Verb) && other.isThing() && other.isBare() && head.isField() &&
      (head.outputs[0].isAggregated() ||
       (head.outputs[0].isPlain() && context.columnOf(head.outputs[0]).isMeasure()))) {
    price.doubt += 1.2;
  }
  price = price + (isFarFetched(context, head, other, relation, way) ? Price{0.2, 1.2} : Price{});
  price = price + (other.impliesTime ? priceOfTime(context, head, other, relation, joined) : Price{});
  // "not created by Kim" does not say that they were never created.
  if (const Condition* last = head.conditions.empty() ? nullptr : &head.conditions.back();
      sense.has(Agent) && other.isThing() && last != nullptr && last->negated && last->op == Op::Known &&
      isTime(context, last->subject)) {
    price = price + Price{0.8, 0.8};
  }
  // In "guests from the UK stayed in Porto", it is not the UK that stayed.
  price.cost += head.isValue && (isBareVerb(relation) || sense.has(Having)) && !isCalledByName(context, head) ? 0.3 : 0;
  // In "from Norway to Sweden", Sweden is another port's.
  const auto isEnd = [&](int link) { return isEndFor(context.model, link, sense.notion); };
  if (way.empty() && other.isValue && head.isThing() && !head.isBare() && !sense.notion.empty() &&
      std::ranges::any_of(context.model.tables[other.root].children, isEnd)) {
    price = price + Price{0.6, 0.3};
  }
  // "products are in Canada" is fine, and "products are Canada" is not.
  price.cost +=
      !sense.has(Relating | Identity) && sense.has(Copula) && isToMany(context.model, reversed(way)) ? 0.3 : 0;
  return price;
}

}  // namespace coa::reader
