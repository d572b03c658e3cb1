// The actions that make numbers, periods and comparisons.

#include <algorithm>
#include <cmath>

#include "reader/meaning/phrase.h"

namespace coa::reader {
namespace {

using Day = std::chrono::sys_days;
constexpr int kLongestShift = 5000;
// As the unit of a period: it was counted back from today, so "more" of it is earlier.
constexpr std::string_view kAgo = "ago";

Day dayNumbered(double day) { return Day(std::chrono::days(static_cast<int>(day))); }

int yearOf(Day day) { return static_cast<int>(std::chrono::year_month_day(day).year()); }

Day newYear(int year) { return std::chrono::year(year) / 1 / 1; }

int monthsIn(Grain grain) {
  return grain == Grain::Year      ? 12
         : grain == Grain::Half    ? 6
         : grain == Grain::Quarter ? 3
         : grain == Grain::Month   ? 1
                                   : 0;
}

Day shifted(Day day, Grain grain, int steps) {
  return monthsIn(grain) > 0 ? monthsAfter(day, steps * monthsIn(grain))
                             : day + std::chrono::days(steps * (grain == Grain::Week ? 7 : 1));
}

Day startOf(Day day, Grain grain) {
  if (monthsIn(grain) == 0) {
    return grain == Grain::Week ? day - (std::chrono::weekday(day) - std::chrono::Monday) : day;
  }
  const int month = static_cast<int>(static_cast<unsigned>(std::chrono::year_month_day(day).month())) - 1;
  return monthsAfter(newYear(yearOf(day)), month - month % monthsIn(grain));
}

// The argument, or else the number that the words carry.
std::optional<int> wholeNumber(const Step& step, std::size_t argument, int least, int most) {
  const Constant* given = step.constant(argument, ConstantKind::Number);
  if (step.has(argument) && (given == nullptr || !given->unit.empty())) {
    return std::nullopt;
  }
  const double number = given == nullptr ? step.sense().number : given->low;
  return number >= least && number <= most && number == std::floor(number) ? std::optional(static_cast<int>(number))
                                                                           : std::nullopt;
}

Constant inYear(const Constant& part, int year) {
  const int months = 12 * (year - yearOf(dayNumbered(part.low)));
  return periodConstant(monthsAfter(dayNumbered(part.low), months), monthsAfter(dayNumbered(part.high), months));
}

void scale(const Step& step) {
  if (const Constant* number = step.constant(0, ConstantKind::Number); number != nullptr && number->low < 1e15) {
    Constant scaled = numberConstant(number->low * step.sense().number);
    scaled.unit = number->unit;
    step.give(std::move(scaled));
  }
}

void unit(const Step& step) {
  if (const Constant* number = step.constant(0, ConstantKind::Number); number != nullptr && number->unit.empty()) {
    Constant measured = *number;
    measured.unit = step.sense().notion;
    step.give(std::move(measured));
  }
}

void year(const Step& step) {
  if (const std::optional<int> number = wholeNumber(step, 0, 1500, 2200)) {
    step.give(periodConstant(newYear(*number), newYear(*number + 1)));
  }
}

void decade(const Step& step) {
  if (const std::optional<int> number = wholeNumber(step, 0, 1500, 2200); number && *number % 10 == 0) {
    step.give(periodConstant(newYear(*number), newYear(*number + 10)));
  }
}

// "March" and "the second quarter", until a year is given, are the last ones that have begun.
void part(const Step& step) {
  const Grain grain = step.sense().grain;
  const std::optional<int> number = monthsIn(grain) == 0 ? std::nullopt : wholeNumber(step, 0, 1, 12 / monthsIn(grain));
  if (!number || grain == Grain::Year) {
    return;
  }
  Day first = shifted(newYear(yearOf(step.context.today)), grain, *number - 1);
  first = first > step.context.today ? monthsAfter(first, -12) : first;
  Constant period = periodConstant(first, shifted(first, grain, 1));
  period.yearless = true;
  step.give(std::move(period));
}

void dayOf(const Step& step) {
  const Constant* month = step.constant(0, ConstantKind::Period);
  const double length = month == nullptr ? 0 : month->high - month->low;
  if (const std::optional<int> day = wholeNumber(step, 1, 1, static_cast<int>(length));
      day && length >= 28 && length <= 31) {
    Constant period = *month;
    period.low += *day - 1;
    period.high = period.low + 1;
    step.give(std::move(period));
  }
}

void within(const Step& step) {
  const Constant* inner = step.constant(0, ConstantKind::Period);
  const Constant* whole = step.constant(1, ConstantKind::Period);
  if (inner != nullptr && whole != nullptr && inner->yearless) {
    const int number = yearOf(dayNumbered(whole->low));
    if (dayNumbered(whole->low) == newYear(number) && dayNumbered(whole->high) == newYear(number + 1)) {
      step.give(inYear(*inner, number));
    }
  }
}

// "the last week of 2024", "the first 3 days of March"
void edge(const Step& step) {
  const Sense& sense = step.sense();
  const Constant* whole = step.constant(0, ConstantKind::Period);
  const std::optional<int> steps = wholeNumber(step, 1, 0, 999);
  if (whole == nullptr || !steps || sense.grain <= Grain::Hour) {
    return;
  }
  const Day end = dayNumbered(sense.direction > 0 ? whole->high : whole->low);
  const Day other = shifted(end, sense.grain, -sense.direction * std::max(*steps, 1));
  Constant period = periodConstant(std::min(end, other), std::max(end, other));
  period.yearless = whole->yearless;
  if (period.low >= whole->low && period.high <= whole->high) {
    step.give(std::move(period));
  }
}

// The "this month" of "this month last year".
void current(const Step& step) {
  if (const Grain grain = step.sense().grain; grain > Grain::Hour && grain < Grain::Year) {
    const Day first = startOf(step.context.today, grain);
    Constant period = periodConstant(first, shifted(first, grain, 1));
    period.yearless = true;
    step.give(std::move(period));
  }
}

// "and the month before?" counts from the period of the earlier question.
void adjacent(const Step& step) {
  const Sense& sense = step.sense();
  if (!step.context.earlier || sense.grain <= Grain::Hour) {
    return;
  }
  Frame frame = *step.context.earlier;
  if (std::ranges::count_if(frame.conditions, isDuring) != 1) {
    return;
  }
  Constant& period = std::ranges::find_if(frame.conditions, isDuring)->values[0];
  const Day first = dayNumbered(period.low);
  const Day end = dayNumbered(period.high);
  if (end <= shifted(first, sense.grain, 1)) {
    period = periodConstant(shifted(first, sense.grain, sense.direction), shifted(end, sense.grain, sense.direction));
    step.give(std::move(frame), {-0.15});  // Ahead of the same words counted from today.
  }
}

// "last month" and "3 months ago" are months of the calendar.
void shift(const Step& step) {
  const Sense& sense = step.sense();
  const std::optional<int> steps = wholeNumber(step, 0, 0, kLongestShift);
  if (steps && sense.grain > Grain::Hour && (sense.grain < Grain::Half || *steps < 1000)) {
    const Day first =
        shifted(startOf(step.context.today, sense.grain), sense.grain, sense.direction * std::max(*steps, 1));
    Constant period = periodConstant(first, shifted(first, sense.grain, 1));
    period.unit = step.has(0) ? kAgo : "";
    step.give(std::move(period));
  }
}

// "more than 10 years ago" is before that very day.
void longAgo(const Step& step) {
  const Sense& sense = step.sense();
  const std::optional<int> steps = wholeNumber(step, 0, 1, 999);
  // The direction of "ago" has turned that of "more" round, but not that of "over".
  const Op op = sense.op == Op::Equal ? (sense.direction < 0 ? Op::Less : Op::Greater) : mirrored(sense.op);
  if (steps && sense.grain > Grain::Hour && !sense.has(Temporal) && sense.notion.empty() &&
      sense.has(Numeric) == (sense.op != Op::Equal)) {
    const Day day = shifted(step.context.today, sense.grain, -*steps);
    step.give(Comparisons{{Comparison{.op = op, .values = {periodConstant(day, day + std::chrono::days(1))}}}});
  }
}

// "the last 3 months" run up to today, and so does "the year to date".
void rolling(const Step& step) {
  const Sense& sense = step.sense();
  const Day today = step.context.today;
  const std::optional<int> steps = wholeNumber(step, 0, 0, sense.grain < Grain::Half ? kLongestShift : 999);
  if (steps && sense.grain > Grain::Hour) {
    const Day other = sense.direction == 0 ? startOf(today, sense.grain)
                                           : shifted(today, sense.grain, sense.direction * std::max(*steps, 1));
    step.give(periodConstant(std::min(today, other), std::max(today, other) + std::chrono::days(1)));
  }
}

// "the last 3 months, excluding the current month" are three whole ones.
void wholePeriods(const Step& step) {
  const Sense& sense = step.sense();
  const std::optional<int> steps = wholeNumber(step, 0, 1, 999);
  const Constant* excluded = step.constant(1, ConstantKind::Period);
  const Day start = startOf(step.context.today, sense.grain);
  if (steps && excluded != nullptr && sense.direction < 0 && sense.grain > Grain::Hour &&
      dayNumbered(excluded->low) == start && dayNumbered(excluded->high) == shifted(start, sense.grain, 1)) {
    step.give(periodConstant(shifted(start, sense.grain, -*steps), start));
  }
}

Comparison comparisonFrom(const Sense& sense) {
  Comparison comparison{
      .op = sense.op, .negated = sense.has(Negated), .isTemporal = sense.has(Temporal), .notion = sense.notion};
  if (sense.direction != 0) {
    comparison.op = sense.direction > 0 ? Op::Greater : Op::Less;
  }
  return comparison;
}

// Its argument is constants, a noun phrase or, for "above average" and "is missing", nothing.
void compare(const Step& step) {
  const Sense& sense = step.sense();
  Comparison made = comparisonFrom(sense);
  if (!step.has(0) && sense.number != 0) {
    made.values = {numberConstant(sense.number)};
    step.give(Comparisons{{std::move(made)}});
    return;
  }
  if (!step.has(0) || step.arguments[0]->frame) {
    made.other = step.has(0) ? step.arguments[0]->frame : nullptr;
    made.ofSubject = sense.aggregate;
    made.within = step.has(1) ? step.arguments[1]->frame : nullptr;
    const Frame* other = made.other.get();
    if (other == nullptr || other->isField() || (other->isThing() && !other->isBare())) {
      step.give(Comparisons{{std::move(made)}});
    }
    return;
  }
  Comparisons all = step.comparisons(0);
  for (Comparison& part : all.parts) {
    const bool isText = !part.values.empty() && part.values[0].kind == ConstantKind::Text;
    if (part.op != Op::Equal || part.values.empty() || isText != (made.op >= Op::Contains) ||
        (sense.has(Numeric) && part.values[0].kind != ConstantKind::Number) ||
        (part.values[0].unit == kAgo && !sense.has(Temporal))) {
      return;
    }
    made.values = part.values;
    part = made;
  }
  all.any = all.any && !made.negated;
  step.give(std::move(all));
}

void deny(const Step& step) {
  Comparisons all = step.comparisons(0);
  const bool listsValues = std::ranges::all_of(all.parts, [](const Comparison& part) { return part.op == Op::Equal; });
  for (Comparison& part : all.parts) {
    part.negated = !part.negated;
  }
  all.any = !all.any && !listsValues;
  const Price price{all.parts.size() > 1 && !listsValues ? 0.3 : 0};
  step.give(std::move(all), price);
}

void range(const Step& step) {
  const Constant* low = step.constant(0, ConstantKind::Number);
  const Constant* high = step.constant(1, ConstantKind::Number);
  if (low != nullptr && high != nullptr) {
    Comparison between{.op = Op::Between, .values = {*low, *high}};
    between.values[0].unit = between.values[1].unit = low->unit.empty() ? high->unit : low->unit;
    std::ranges::sort(between.values, {}, &Constant::low);
    step.give(Comparisons{{std::move(between)}});
  }
  low = step.constant(0, ConstantKind::Period);
  high = step.constant(1, ConstantKind::Period);
  if (low != nullptr && high != nullptr) {
    Constant period = low->yearless ? inYear(*low, yearOf(dayNumbered(high->low))) : *low;
    period.high = (high->yearless && !low->yearless ? inYear(*high, yearOf(dayNumbered(low->low))) : *high).high;
    // "from November to February" crosses a new year.
    if (period.low >= period.high && low->yearless) {
      period.low = inYear(*low, yearOf(dayNumbered(period.low)) - 1).low;
    } else if (period.low >= period.high && high->yearless) {
      period.high = inYear(*high, yearOf(dayNumbered(period.low)) + 1).high;
    }
    period.yearless = low->yearless && high->yearless;
    if (period.low < period.high) {
      step.give(std::move(period));
    }
  }
}

void joinComparisons(const Step& step) {
  Comparisons all = step.comparisons(0);
  const Comparisons& more = step.comparisons(1);
  const auto kindOfFirst = [](const Comparisons& list) {
    return list.parts[0].values.empty() ? ConstantKind::Number : list.parts[0].values[0].kind;
  };
  const bool any = step.sense().has(Alternative) || (more.any && !step.sense().has(Both));
  if (all.parts.size() > 1 || kindOfFirst(all) != kindOfFirst(more) || (more.parts.size() > 1 && more.any != any)) {
    return;
  }
  // The comma of "April 1, 2024" is no "and".
  const auto isYearless = [](const Comparisons& list) {
    return !list.parts[0].values.empty() && list.parts[0].values[0].yearless;
  };
  if (isYearless(all) && more.parts[0].values[0].high - more.parts[0].values[0].low > 364) {
    return;
  }
  // "in March and April 2024"
  if (const Constant* first = step.constant(0, ConstantKind::Period);
      first != nullptr && first->yearless && !more.parts.back().values[0].yearless) {
    all.parts[0].values[0] = inYear(*first, yearOf(dayNumbered(more.parts.back().values[0].low)));
  }
  all.any = any;
  all.parts.insert(all.parts.end(), more.parts.begin(), more.parts.end());
  step.give(std::move(all));
}

}  // namespace

bool isDuring(const Condition& test) {
  return test.kind == ConditionKind::Test && test.op == Op::Equal && !test.negated && test.values.size() == 1 &&
         test.values[0].kind == ConstantKind::Period;
}

void takeYear(Condition& condition, const Condition& anchor) {
  if (!isDuring(anchor) || anchor.values[0].yearless) {
    return;
  }
  const int number = yearOf(dayNumbered(anchor.values[0].low));
  if (number != yearOf(dayNumbered(anchor.values[0].high - 1))) {
    return;
  }
  for (Condition& part : condition.parts) {
    takeYear(part, anchor);
  }
  for (Constant& value : condition.values) {
    if (value.yearless && samePlace(condition.subject, anchor.subject)) {
      value = inYear(value, number);
    }
  }
}

std::vector<NamedAction> constantActions() {
  return {{"scale", scale},
          {"unit", unit},
          {"year", year},
          {"part", part},
          {"day", dayOf},
          {"within", within},
          {"shift", shift},
          {"longAgo", longAgo},
          {"wholePeriods", wholePeriods, true},
          {"rolling", rolling},
          {"compare", compare, true},
          {"deny", deny, true},
          {"range", range},
          {"joinComparisons", joinComparisons},
          {"decade", decade},
          {"edge", edge},
          {"current", current},
          {"adjacent", adjacent}};
}

}  // namespace coa::reader
