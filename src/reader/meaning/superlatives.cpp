// The actions that make superlatives and limits.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/finish.h"
#include "reader/meaning/phrase.h"
#include "reader/years.h"

namespace coa::reader {
namespace {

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
  const Constant* number = step.constant(argument, ConstantKind::Number);
  if (number == nullptr || number->low < 1 || number->low >= kAllRows || !number->unit.empty() ||
      (frame.limit != 0 && frame.limit != kAllRows)) {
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
  if (!frame.isOneOutput() || frame.pick || !takeLimit(step, 1, frame) ||
      (sense.has(Quantity) && !frame.outputs[0].isAggregated() && !isNumberAsText(frame.outputs[0]) &&
       !count(step.context, frame)) ||
      frame.isThing() || frame.outputs[0].overGroups != Aggregate::None) {
    return;
  }
  const Term& key = frame.outputs[0];
  // The highest rank may be the first or the last, and a thing's number says nothing of its size.
  const bool isUnclear = key.isPlain() && ((sense.notion.empty() && isRank(step.context, key)) ||
                                           (frame.isLoose && step.context.columnOf(key).isIdentifier));
  if (const std::optional<int> sign = signOf(step.context, frame.outputs[0], sense)) {
    rankBy(frame, *sign, sense);
    frame.isLoose = false;
    step.give(std::move(frame), {0, isUnclear ? 1.3 : 0});
  }
}

// "the highest invoice" is that of one row, and "the highest expenses" are a total. "The highest claims" may also be
// the most.
void bestAmount(const Step& step) {
  const Frame& things = step.frame(0);
  Frame amount = things;
  if (!step.sense().notion.empty() || !things.isOneOutput() || things.pick || things.limit != 0 ||
      !takeOwnAmount(step.context, amount)) {
    return;
  }
  const auto give = [&](Frame frame) {
    rankBy(frame, 1, step.sense());
    step.give(std::move(frame), {0.1, 0.1});
  };
  const Aggregate extreme = step.sense().direction > 0 ? Aggregate::Maximum : Aggregate::Minimum;
  amount.outputs[0].aggregate = things.isPlural ? Aggregate::Sum : extreme;
  give(std::move(amount));
  if (Frame counted = things; things.isPlural &&
                              !lore().additive.contains(nounOf(step.context.model.tables[things.outputs[0].id])) &&
                              count(step.context, counted)) {
    give(std::move(counted));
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
  Frame head = step.frame(0);
  if (head.outputs.size() != 1 || head.outputs[0].isAggregated()) {
    return;
  }
  if (head.isPlural && head.limit == 0 && !step.sense().has(Temporal) && nthIn(step.sense()) == 0) {
    head.limit = kAllRows;
  }
  std::vector<Priced<Meaning>> picks;
  best({step.context, step.words, {step.arguments[1]}, picks});
  for (const Priced<Meaning>& pick : picks) {
    for (Priced<Frame>& ranked :
         attach(step.context, head, {.kind = ModifierKind::Restriction, .frame = pick.value.frame})) {
      // "the top turbines by wind speed" may go by the highest of each, or by the average.
      const Term& key = ranked.value.pick ? ranked.value.pick->key.term : ranked.value.outputs[0];
      const bool isOneOfMany = ranked.value.pick && key.isPlain() && !isTime(step.context, key) &&
                               isToMany(step.context.model, between(mainPathOf(head), key.path));
      step.give(std::move(ranked.value), pick.price + ranked.price + Price{0, isOneOfMany ? 1.2 : 0});
    }
  }
}

// "the highest price", as a value.
void extreme(const Step& step) {
  Frame frame = step.frame(0);
  if (!frame.isPlural && step.sense().notion.empty()) {
    takeOwnAmount(step.context, frame);
  }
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
  // "the highest monthly revenue" is that of the months' totals.
  const bool isOfTotals = !frame.groups.empty() && isAdditive(step.context, term) && nthIn(step.sense()) == 0;
  const std::optional<int> sign = signOf(step.context, term, step.sense());
  if (sign && nthIn(step.sense()) > 0) {
    if (!term.isAggregated()) {
      term.isTally = false;
      frame.pick = Pick{{term, *sign * step.sense().direction > 0},
                        rowOf(step.context.model, frame.root, term.path),
                        nthIn(step.sense())};
      frame.distinct = true;
      step.give(std::move(frame));
    }
  } else if (sign) {
    const Price price{term.isAggregated() || term.grain != Grain::None ? 0.8 : 0};
    term.aggregate = isOfTotals ? Aggregate::Sum : term.aggregate;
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
    Term counted = rowOf(model, field.root, path);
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
  if (frame.outputs.empty() || !takeLimit(step, 1, frame) || (!isTop && looksLikeYear(frame.limit))) {
    return;
  }
  frame.limit = std::max(frame.limit, frame.isPlural && !step.has(1) ? kAllRows : 1);
  frame.fromBottom = step.sense().direction < 0;
  frame.isValue = false;
  step.give(std::move(frame), {isTop ? 0 : 0.1});
}

// "the top 5 invoices", where nothing else says by what.
void topByAmount(const Step& step) {
  Frame frame = step.frame(0);
  Frame amount = frame;
  if (!step.sense().notion.empty() || !frame.isPlural || !frame.isOneOutput() || frame.pick ||
      !takeOwnAmount(step.context, amount) || !takeLimit(step, 1, frame)) {
    return;
  }
  frame.limit = frame.limit == 0 ? kAllRows : frame.limit;
  frame.pick = Pick{{amount.outputs[0], step.sense().direction > 0}, frame.outputs[0]};
  frame.guessesRanking = true;
  step.give(std::move(frame), {0.5, 0.2});
}

}  // namespace

std::vector<NamedAction> superlativeActions() {
  return {{"best", best},     {"implyBest", implyBest},     {"implyBestOf", implyBestOf},
          {"bestBy", bestBy}, {"extreme", extreme},         {"commonest", commonest},
          {"limit", limit},   {"topByAmount", topByAmount}, {"bestAmount", bestAmount}};
}

}  // namespace coa::reader
