// The actions about what times tell beside their periods: their parts, and the time between two.

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/phrase.h"

namespace coa::reader {
namespace {

// The notion lists the days.
void weekdays(const Step& step) {
  Comparison days;
  for (const std::string_view day : partsOf(step.sense().notion, ' ')) {
    days.values.push_back({.text = std::string(day), .unit = kWeekday});
  }
  step.give(Comparisons{{std::move(days)}});
}

bool isBareDate(const Context& context, const Frame& frame) {
  return frame.isField() && frame.isBare() && frame.outputs[0].isPlain() && frame.outputs[0].grain == Grain::None &&
         isDate(context, frame.outputs[0]);
}

// From the first argument, or else from the start of the row, to the second. The root is the table that has one of
// each.
std::optional<Frame> elapsedIn(const Step& step, std::string_view unit) {
  const Context& context = step.context;
  const Frame& end = step.frame(1);
  const std::optional<int> seconds = secondsIn(unit.empty() ? "day" : unit);
  if (!seconds || !isBareDate(context, end) || (step.has(0) && !isBareDate(context, step.frame(0)))) {
    return std::nullopt;
  }
  Term to = columnTerm(end.outputs[0].id);
  std::optional<Term> from =
      step.has(0) ? columnTerm(step.frame(0).outputs[0].id) : startOfRow(context, end.root, to.id);
  if (!from || from->id == to.id) {
    return std::nullopt;
  }
  int root = end.root;
  if (const int other = context.columnOf(*from).table; other != root) {
    const std::vector<Route>& routes = context.routes.between(root, other);
    if (routes.empty() || (routes.size() > 1 && routes[1].cost < routes[0].cost + 0.1)) {
      return std::nullopt;
    }
    if (!isToMany(context.model, routes[0].path)) {
      from->path = routes[0].path;
    } else if (to.path = reversed(routes[0].path); isToMany(context.model, to.path)) {
      return std::nullopt;
    } else {
      root = other;
    }
  }
  return Frame{
      .root = root,
      .outputs = {{.kind = TermKind::Formula, .id = *seconds, .operation = kElapsed, .operands = {*from, to}}}};
}

// "the days between ordering and shipping", "the time to resolve a ticket"
void elapsed(const Step& step) {
  std::optional<Frame> frame = elapsedIn(step, step.sense().notion);
  if (frame && (!step.has(2) || (step.frame(2).root == frame->root && step.frame(2).isBare()))) {
    frame->outputs[0].aggregate = step.sense().aggregate;
    step.give(*std::move(frame), {0, step.has(0) ? 0 : 0.15});
  }
}

// "paid within 10 days of the invoice date"
void soonAfter(const Step& step) {
  const Constant* most = step.constant(2, ConstantKind::Number);
  if (std::optional<Frame> frame = most == nullptr || most->unit.empty() ? std::nullopt : elapsedIn(step, most->unit)) {
    step.give(conditionOn(frame->root, {.kind = ConditionKind::Test,
                                        .subject = frame->outputs[0],
                                        .op = Op::Between,
                                        .values = {numberConstant(0), numberConstant(most->low)}}));
  }
}

// "resolved in under 2 days", "took more than 48 hours to resolve"
void lasted(const Step& step) {
  const Comparison& limit = step.comparisons(2).parts[0];
  // "in 2 days" may mean at most, or just so many.
  const bool hasUnit = !limit.values.empty() && !limit.values[0].unit.empty() && limit.op != Op::Equal;
  std::optional<Frame> time = hasUnit && step.frame(1).isVerbal ? elapsedIn(step, limit.values[0].unit) : std::nullopt;
  if (std::optional<Frame> tested =
          time ? testedBy(step.context, *std::move(time), step.comparisons(2)) : std::nullopt) {
    step.give(*std::move(tested), {0, 0.15});
  }
}

// "new customers last month" are new by the time at which their rows begin.
void fresh(const Step& step) {
  const Frame& head = step.frame(0);
  const std::optional<Term> start = startOfRow(step.context, head.root, -1);
  const auto isStart = [&](const Term& term) { return term.isPlain() && term.path.empty() && term.id == start->id; };
  for (Priced<Frame>& frame : start ? attach(step.context, head, step.modifier(1)) : std::vector<Priced<Frame>>()) {
    if (std::ranges::any_of(frame.value.groups, isStart) ||
        std::ranges::any_of(frame.value.conditions, isStart, &Condition::subject)) {
      step.give(std::move(frame.value), frame.price);
    }
  }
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

}  // namespace

std::vector<NamedAction> timeActions() {
  return {{"weekdays", weekdays}, {"elapsed", elapsed}, {"soonAfter", soonAfter},
          {"lasted", lasted},     {"fresh", fresh},     {"timePart", timePart}};
}

void markTime(const Context& context, Frame& frame, int column) {
  frame.impliesTime = true;
  frame.guessesTime = !context.model.columns[column].isOwnTime;
}

}  // namespace coa::reader
