#include "metric/rollup/periods.h"

#include <algorithm>
#include <chrono>
#include <optional>
#include <ranges>
#include <utility>

#include "base/cancellation.h"
#include "text/ascii.h"

namespace coa::metric::rollup {
namespace {

bool nestsIn(Grain fine, Grain coarse) {
  return fine == coarse || (fine == unitOf(fine) && fine <= unitOf(coarse)) ||
         (fine == Grain::Quarter && coarse == Grain::Year) ||
         (fine == Grain::FiscalQuarter && coarse == Grain::FiscalYear);
}

std::optional<std::chrono::sys_days> dayIn(const relational::ExprPtr& constant) {
  const std::string& text = constant->text;
  const bool isDay = constant->kind == relational::ExprKind::Literal && text.size() == 10 && text[4] == '-' &&
                     text[7] == '-' && std::ranges::count_if(text, text::isAsciiDigit) == 8;
  if (!isDay) {
    return std::nullopt;
  }
  return std::chrono::year(std::stoi(text.substr(0, 4))) / std::stoi(text.substr(5, 2)) / std::stoi(text.substr(8));
}

bool startsPeriod(std::chrono::sys_days day, Grain grain, const TimeOptions& options) {
  if (grain <= Grain::Week) {
    return grain < Grain::Week || std::cmp_equal(std::chrono::weekday(day).iso_encoding(), options.weekStart);
  }
  const std::chrono::year_month_day date(day);
  const int firstMonth = grain == Grain::FiscalQuarter || grain == Grain::FiscalYear ? options.fiscalYearStart : 1;
  const int month = static_cast<int>(static_cast<unsigned>(date.month()));
  return date.day() == std::chrono::day(1) && (month - firstMonth) % lengthOf(grain).months == 0;
}

// As in day >= '2024-04-01' or day <= '2024-06-30', for quarters.
bool cutsBetweenPeriods(const relational::Expr& test, Grain grain, const TimeOptions& options) {
  if (test.kind != relational::ExprKind::Operator || test.arguments.size() != 2) {
    return false;
  }
  const schema::Type& type = test.arguments[0]->type;
  const std::optional<std::chrono::sys_days> day = dayIn(test.arguments[1]);
  // Against such a constant the session's zone decides, and against the periods the query's.
  const bool isZoned =
      type.kind == schema::TypeKind::TimestampTz || test.arguments[1]->type.kind == schema::TypeKind::TimestampTz;
  if (!day || !isTime(type) || (isZoned && options.zone)) {
    return false;
  }
  if (test.text == ">=" || test.text == "<") {
    return startsPeriod(*day, grain, options);
  }
  return type.kind == schema::TypeKind::Date && (test.text == ">" || test.text == "<=") &&
         startsPeriod(*day + std::chrono::days(1), grain, options);
}

// Instant for anything but a date_trunc.
Grain truncationOf(const relational::Expr& expr) {
  const bool truncates = expr.text == "pg_catalog.date_trunc" && expr.kind == relational::ExprKind::Function &&
                         expr.arguments.size() == 2 && expr.type.kind == schema::TypeKind::Timestamp &&
                         expr.arguments[0]->kind == relational::ExprKind::Literal;
  return truncates ? findGrain(expr.arguments[0]->text).value_or(Grain::Instant) : Grain::Instant;
}

// The coarsest unit that is sure to start at a local timestamp, however it is computed.
Grain unitStartedBy(const relational::ExprPtr& moment) {
  base::checkpoint();
  const relational::Exprs& parts = moment->arguments;
  if (moment->kind == relational::ExprKind::Operator && parts.size() == 2 &&
      (moment->text == "+" || moment->text == "-")) {
    const bool isInterval =
        parts[1]->kind == relational::ExprKind::Literal && parts[1]->type.kind == schema::TypeKind::Interval;
    const std::string_view span = parts[1]->text;
    const std::string_view unit = span.substr(std::min(span.find_first_not_of("-0123456789"), span.size()));
    const Grain step = unit == " month" || unit == " months" ? Grain::Month
                       : unit == " day" || unit == " days"   ? Grain::Day
                                                             : Grain::Instant;
    return isInterval ? std::min(step, unitStartedBy(parts[0])) : Grain::Instant;
  }
  if (moment->kind == relational::ExprKind::Function && (moment->text == "LEAST" || moment->text == "GREATEST")) {
    return std::ranges::min(parts | std::views::transform(unitStartedBy));
  }
  return unitOf(truncationOf(*moment));
}

// As in the bounds that a window gives its rows.
bool cutsBetweenUnits(const relational::Expr& test, Grain grain, const Calendar& calendar) {
  if (test.kind != relational::ExprKind::Operator || (test.text != ">=" && test.text != "<") ||
      !isTime(test.arguments[0]->type)) {
    return false;
  }
  const schema::Type& type = test.arguments[0]->type;
  const relational::ExprPtr& bound = test.arguments[1];
  const bool isZoned = type.kind == schema::TypeKind::TimestampTz && !bound->arguments.empty();
  const relational::ExprPtr& local = isZoned ? bound->arguments.back() : bound;
  const Grain unit = unitStartedBy(local);
  return unit >= Grain::Day && nestsIn(grain, unit) && relational::same(calendar.comparableWith(local, type), bound);
}

}  // namespace

std::optional<Periodic> periodOf(const relational::ExprPtr& expr, const Calendar& calendar) {
  const Grain grain = truncationOf(*expr);
  if (std::optional<Periodic> known = calendar.periodicOf(expr);
      known || grain != unitOf(grain) || grain == Grain::Instant) {
    return known;
  }
  const relational::ExprPtr& local = expr->arguments[1];
  const relational::ExprPtr& inner = local->arguments.empty() ? local : local->arguments.back();
  const bool isConverted = isTime(inner->type) && relational::same(calendar.local(inner), local);
  return Periodic{expr, isConverted ? inner : local, grain, true};
}

relational::ExprPtr timeThatPeriodsDecide(const relational::ExprPtr& expr, Grain grain, const Context& context) {
  if (cutsBetweenPeriods(*expr, grain, context.query.time) || cutsBetweenUnits(*expr, grain, context.calendar)) {
    return expr->arguments[0];
  }
  const std::optional<Periodic> periodic = periodOf(expr, context.calendar);
  if (!periodic || !nestsIn(grain, periodic->grain)) {
    return nullptr;
  }
  // A local hour comes twice when the clocks go back, so its start is no one instant.
  const bool isUnclear = periodic->time->type.kind == schema::TypeKind::TimestampTz && periodic->grain < Grain::Day;
  return isUnclear ? nullptr : periodic->time;
}

}  // namespace coa::metric::rollup
