#include "ask/change/periods.h"

#include <algorithm>

#include "ask/tokens.h"
#include "reader/meaning/comparison.h"

namespace coa::ask {
namespace {

using std::chrono::days;
using std::chrono::year_month_day;
constexpr int kYear = 12;

// So many months, or else days.
struct Length {
  int months = 0;
  int days = 0;
};

int monthNumber(Day day) {
  const year_month_day date(day);
  return static_cast<int>(date.year()) * kYear + static_cast<int>(static_cast<unsigned>(date.month())) - 1;
}

bool startsMonth(Day day) { return year_month_day(day).day() == std::chrono::day(1); }

Period moved(const Period& period, Length length, int steps) {
  const auto move = [&](Day day) {
    return reader::monthsAfter(day, steps * length.months) + days(steps * length.days);
  };
  const Day first = move(period.first);
  return {first, std::max(move(period.end), first + days(1))};
}

Length lengthOfGrain(reader::Grain grain) {
  using enum reader::Grain;
  return {grain == Year      ? kYear
          : grain == Quarter ? 3
          : grain == Month   ? 1
                             : 0,
          grain == Week  ? 7
          : grain == Day ? 1
                         : 0};
}

// "This year so far" goes with the same part of last year, and not with the days just before it.
Length lengthOfPeriod(const Period& period, Day today) {
  const int months = monthNumber(period.end - days(1)) - monthNumber(period.first) + 1;
  if (startsMonth(period.first) && startsMonth(period.end)) {
    return {months};
  }
  for (const int whole : {1, 3, kYear}) {
    if (startsMonth(period.first) && period.end == today + days(1) && months <= whole &&
        monthNumber(period.first) % whole == 0) {
      return {whole};
    }
  }
  return {0, period.days()};
}

// The one of the calendar that has the day.
Period periodAround(Day day, Length length) {
  if (length.months == 0) {
    const Day first = length.days == 7 ? day - (std::chrono::weekday(day) - std::chrono::Monday) : day;
    return {first, first + days(length.days)};
  }
  const year_month_day date(day);
  const Day first = reader::monthsAfter(date.year() / date.month() / 1, -(monthNumber(day) % length.months));
  return {first, reader::monthsAfter(first, length.months)};
}

// Where the rows ended before it began, the last that they fill.
Period lastComplete(Length length, const Timeline& timeline) {
  const Period last = moved(periodAround(timeline.today, length), length, -1);
  if (!timeline.lastRow || *timeline.lastRow >= last.first) {
    return last;
  }
  const Day after = timeline.hasOnlyYears ? reader::monthsAfter(*timeline.lastRow, kYear) : *timeline.lastRow + days(1);
  return moved(periodAround(after, length), length, -1);
}

Period yearsOn(const Period& period, int years) { return moved(period, {kYear}, years); }

int yearsBetween(const Period& from, const Period& to) {
  return monthNumber(to.first) / kYear - monthNumber(from.first) / kYear;
}

// A period with no year takes it from the other.
void settleYears(Period& earlier, Period& later, Mark mark) {
  constexpr int kHalfYear = 183;
  if (earlier.yearless) {
    earlier = yearsOn(earlier, yearsBetween(earlier, later));
    const bool mayFollow =
        mark == Mark::Than && earlier.first > later.first && earlier.first - later.first < days(kHalfYear);
    earlier = earlier.first < later.first || mayFollow ? earlier : yearsOn(earlier, -1);
  } else if (later.yearless && earlier.days() <= kHalfYear + 1) {
    const Period sameYear = yearsOn(later, yearsBetween(later, earlier));
    const bool isSamePart = sameYear.first == earlier.first;
    later = isSamePart || mark != Mark::From ? later : yearsOn(sameYear, sameYear.first > earlier.first ? 0 : 1);
  }
}

Comparison bothStated(Period earlier, Period later, Mark mark, Day today) {
  settleYears(earlier, later, mark);
  // "In March, compared to last year" is about last year's March.
  if (const Length whole = lengthOfPeriod(earlier, today);
      whole.months == kYear && later.days() < earlier.days() - 1 && yearsBetween(earlier, later) != 0) {
    earlier = yearsOn(later, yearsBetween(later, earlier));
  }
  return {earlier, later};
}

Comparison uncut(const StatedPeriods& stated, const Timeline& timeline) {
  if (stated.later && stated.earlier) {
    return bothStated(*stated.earlier, *stated.later, stated.mark, timeline.today);
  }
  if (stated.earlier) {
    const Length length = lengthOfPeriod(*stated.earlier, timeline.today);
    const Period next = moved(*stated.earlier, length, 1);
    const bool isOfCalendar = length.months > 0 ? kYear % length.months == 0 : length.days == 1 || length.days == 7;
    const Period last = isOfCalendar ? lastComplete(length, timeline) : next;
    return {*stated.earlier, last.first > next.first ? last : next};
  }
  const std::optional<Length> lag =
      stated.lag && stated.lag != reader::Grain::None ? std::optional(lengthOfGrain(*stated.lag)) : std::nullopt;
  const Period later = stated.later ? *stated.later
                                    : lastComplete(timeline.hasOnlyYears         ? Length{kYear}
                                                   : lag && lag->months != kYear ? *lag
                                                                                 : Length{1},
                                                   timeline);
  return {moved(later, lag.value_or(lengthOfPeriod(later, timeline.today)), -1), later, !stated.later};
}

}  // namespace

Comparison periodsToCompare(const StatedPeriods& stated, const Timeline& timeline, const ChangeWords& words) {
  Comparison periods = uncut(stated, timeline);
  const Day today = timeline.today;
  for (const Period* period : {&periods.later, &periods.earlier}) {
    if (period->first > today) {
      throw Unexplained{words.say("future", {sayPeriod(*period, words)})};
    }
  }
  if (periods.earlier.first < periods.later.end && periods.later.first < periods.earlier.end) {
    throw Unexplained{words.say("overlap", {sayPeriod(periods.earlier, words), sayPeriod(periods.later, words)})};
  }
  const Period open =
      std::max(periods.earlier, periods.later, [](Period one, Period other) { return one.end < other.end; });
  periods.isUnfair = open.end > today && (open.first == today || timeline.hasOnlyYears);
  periods.isCut = open.end > today && !periods.isUnfair;
  if (open.end > today && !timeline.hasOnlyYears) {
    const days over =
        std::min({std::max(today - open.first, days(1)), days(periods.earlier.days()), days(periods.later.days())});
    periods.earlier.end = periods.earlier.first + over;
    periods.later.end = periods.later.first + over;
  }
  return periods;
}

Period periodFrom(const reader::Constant& constant) {
  return {Day(days(static_cast<int>(constant.low))), Day(days(static_cast<int>(constant.high))), constant.yearless};
}

std::optional<Day> dayFrom(std::string_view text) {
  if (!startsWithDate(text)) {
    return std::nullopt;
  }
  const auto number = [&](std::size_t at, std::size_t digits) {
    return std::stoi(std::string(text.substr(at, digits)));
  };
  const year_month_day date = std::chrono::year(number(0, 4)) / number(5, 2) / number(8, 2);
  return date.ok() ? std::optional<Day>(date) : std::nullopt;
}

std::string textOfDay(Day day) { return reader::dayText(static_cast<double>(day.time_since_epoch().count())); }

std::string sayPeriod(const Period& period, const ChangeWords& words) {
  return period.days() == 1 ? textOfDay(period.first)
                            : words.say("period", {textOfDay(period.first), textOfDay(period.end - days(1))});
}

}  // namespace coa::ask
