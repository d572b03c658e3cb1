#include "metric/calendar.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/error.h"
#include "metric/allowlist.h"
#include "relational/traversal.h"
#include "sqltext/tokens.h"
#include "text/ascii.h"
#include "text/utc_offset.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::TypeKind;

// In the pattern, 9 stands for any digit.
bool startsLike(std::string_view text, std::string_view pattern) {
  return text.size() >= pattern.size() &&
         std::ranges::equal(text.substr(0, pattern.size()), pattern,
                            [](char c, char wanted) { return wanted == '9' ? text::isAsciiDigit(c) : c == wanted; });
}

// Whether a timestamp as written has a zone or an offset of its own, after its date or its time of day.
bool namesZone(std::string text) {
  text = sqltext::folded(text);
  if (text.ends_with("am") || text.ends_with("pm")) {
    text.resize(text.size() - 2);
  }
  constexpr std::string_view kDate = "9999-99-99";
  const std::size_t clock = startsLike(text, kDate) ? kDate.size() : text.find(':');
  return text == "now" || text == "epoch" || text.find_first_not_of("t0123456789:. ", clock) != std::string::npos;
}

// The coarsest unit that starts at a constant, as far as its spelling tells.
Grain unitStartingAt(const ExprPtr& constant) {
  if (constant->kind == rel::ExprKind::Cast && constant->type.kind != TypeKind::TimestampTz) {
    return std::max(unitStartingAt(constant->arguments[0]),
                    constant->type.kind == TypeKind::Date ? Grain::Day : Grain::Instant);
  }
  const std::string& text = constant->text;
  if (constant->kind != rel::ExprKind::Literal || !startsLike(text, "9999-99-99") ||
      text.find_first_not_of(" T0:.", 10) != std::string::npos) {
    return Grain::Instant;
  }
  return text.substr(8, 2) == "01" ? Grain::Month : Grain::Day;
}

bool isInstant(const ExprPtr& value) { return value->type.kind == TypeKind::TimestampTz; }

std::string mirrored(const std::string& comparison) {
  const char sign = comparison[0];
  return sign == '=' ? comparison : (sign == '<' ? ">" : "<") + comparison.substr(1);
}

}  // namespace

ExprPtr nowOf(const Query& query) {
  return query.now ? rel::literal(*query.now, TypeKind::TimestampTz)
                   : rel::function("pg_catalog.now", {}, TypeKind::TimestampTz, {.nulls = rel::Nulls::Never});
}

bool isTime(const schema::Type& type) {
  return type.kind == TypeKind::Date || type.kind == TypeKind::Timestamp || type.kind == TypeKind::TimestampTz;
}

bool isOrdering(const std::string& name) {
  return name == "=" || name == "<" || name == "<=" || name == ">" || name == ">=";
}

ExprPtr intervalOf(const Span& span) { return rel::literal(span.text(), TypeKind::Interval); }

ExprPtr later(ExprPtr timestamp, const Span& span) {
  return span == Span() ? timestamp : rel::binary(std::move(timestamp), "+", intervalOf(span), TypeKind::Timestamp);
}

ExprPtr earlier(ExprPtr timestamp, const Span& span) {
  return span == Span() ? timestamp : rel::binary(std::move(timestamp), "-", intervalOf(span), TypeKind::Timestamp);
}

ExprPtr justBefore(ExprPtr timestamp) {
  return rel::binary(std::move(timestamp), "-", rel::literal("1 microsecond", TypeKind::Interval), TypeKind::Timestamp);
}

ExprPtr Calendar::inZone(const ExprPtr& time, TypeKind result) const {
  if (!options_.zone) {
    return rel::cast(time, result);
  }
  // As a zone's name, +09:00 would lie west of Greenwich.
  const std::string& zone = *options_.zone;
  const bool isOffset = text::utcOffset(zone).has_value();
  return rel::function("pg_catalog.timezone",
                       {rel::literal(zone, isOffset ? TypeKind::Interval : TypeKind::Text), time}, result);
}

ExprPtr Calendar::local(const ExprPtr& time) const {
  return time->type.kind == TypeKind::TimestampTz ? inZone(time, TypeKind::Timestamp)
                                                  : rel::cast(time, TypeKind::Timestamp);
}

ExprPtr Calendar::comparableWith(const ExprPtr& timestamp, const schema::Type& type) const {
  return type.kind == TypeKind::TimestampTz ? inZone(timestamp, TypeKind::TimestampTz) : timestamp;
}

ExprPtr Calendar::localConstant(const ExprPtr& constant, const schema::Type& beside) const {
  if (constant->kind != rel::ExprKind::Literal || !isUntyped(constant)) {
    return local(constant);
  }
  const bool isLocal =
      beside.kind == TypeKind::TimestampTz ? !namesZone(constant->text) : unitStartingAt(constant) >= Grain::Day;
  return local(rel::literal(constant->text, isLocal ? TypeKind::Timestamp : beside.kind));
}

ExprPtr Calendar::truncate(ExprPtr timestamp, Grain grain) const {
  const auto truncated = [](std::string_view name, ExprPtr value) {
    return rel::function("pg_catalog.date_trunc", {rel::textLiteral(std::string(name)), std::move(value)},
                         TypeKind::Timestamp);
  };
  if (grain == Grain::Week) {
    const Span lead{.days = (8 - options_.weekStart) % 7};
    return earlier(truncated("week", later(std::move(timestamp), lead)), lead);
  }
  if (grain == Grain::FiscalQuarter || grain == Grain::FiscalYear) {
    const Span lag{.months = (options_.fiscalYearStart - 1) % lengthOf(grain).months};
    return later(truncated(grain == Grain::FiscalYear ? "year" : "quarter", earlier(std::move(timestamp), lag)), lag);
  }
  return truncated(nameOf(grain), std::move(timestamp));
}

ExprPtr Calendar::atGrain(const ExprPtr& time, Grain grain) {
  if (!isTime(time->type)) {
    throw base::Error(sqlstate::kDatatypeMismatch, "the grain " + std::string(nameOf(grain)) +
                                                       " needs a date or a timestamp, not " + time->type.sqlName())
        .withHint("Cast the column first, as in column::date:month.");
  }
  if (grain == Grain::Day && time->type.kind == TypeKind::Date) {
    return time;
  }
  const ExprPtr start = grain == Grain::Day ? local(time) : truncate(local(time), grain);
  return note({grain >= Grain::Day ? rel::cast(start, TypeKind::Date) : start, time, grain, true});
}

ExprPtr Calendar::note(Periodic periodic) { return periodics_.emplace_back(std::move(periodic)).value; }

std::optional<Periodic> Calendar::periodicOf(const ExprPtr& value) const {
  if (value->arguments.empty()) {
    return std::nullopt;
  }
  const auto found =
      std::ranges::find_if(periodics_, [&](const Periodic& known) { return rel::same(known.value, value); });
  return found == periodics_.end() ? std::nullopt : std::optional(*found);
}

ExprPtr Calendar::convert(const ExprPtr& value, TypeKind to) {
  const TypeKind from = value->type.kind;
  if (to == TypeKind::Date && isTime(value->type)) {
    const std::optional<Periodic> period = periodicOf(value);
    return period && period->isStart && period->grain > Grain::Day
               ? note({rel::cast(value, to), period->time, period->grain, true})
               : atGrain(value, Grain::Day);
  }
  if (from == TypeKind::TimestampTz && (to == TypeKind::Timestamp || to == TypeKind::Time)) {
    return rel::cast(local(value), to);
  }
  const bool isWritten = value->kind == rel::ExprKind::Literal && isUntyped(value) && !namesZone(value->text);
  if (options_.zone && to == TypeKind::TimestampTz &&
      (isWritten || from == TypeKind::Date || from == TypeKind::Timestamp)) {
    return inZone(localConstant(value, to), to);
  }
  return nullptr;
}

void Calendar::meetInZone(rel::Exprs& values) {
  if (std::ranges::none_of(values, isInstant)) {
    return;
  }
  for (ExprPtr& value : values) {
    if (ExprPtr instant = convert(value, TypeKind::TimestampTz)) {
      value = std::move(instant);
    }
  }
}

// As SQL does in the session's zone: months and days by the calendar, and the rest as time that passes.
ExprPtr Calendar::moved(const ExprPtr& instant, const std::string& sign, const ExprPtr& length) const {
  const ExprPtr& written = length->kind == rel::ExprKind::Cast ? length->arguments[0] : length;
  const std::optional<Span> span = written->kind == rel::ExprKind::Literal ? findSpan(written->text) : std::nullopt;
  if (span && span->months == 0 && span->days == 0) {
    return applyOperator(sign, instant, length);
  }
  const bool isWholeDays = span && span->seconds == 0;
  const ExprPtr days =
      isWholeDays ? length : rel::function("pg_catalog.date_trunc", {rel::textLiteral("day"), length}, length->type);
  const ExprPtr result = inZone(applyOperator(sign, local(instant), days), TypeKind::TimestampTz);
  return isWholeDays ? result : applyOperator(sign, result, applyOperator("-", length, days));
}

ExprPtr Calendar::apply(const std::string& name, const ExprPtr& left, const ExprPtr& right) {
  if (ExprPtr test = compare(left, name, right)) {
    return test;
  }
  if (options_.zone && name == "+" && isInstant(right) && !isInstant(left)) {
    return apply(name, right, left);
  }
  const bool isLength = right->type.kind == TypeKind::Interval || (name == "+" && isUntyped(right));
  if (options_.zone && (name == "+" || name == "-") && isInstant(left) && isLength) {
    return moved(left, name, isUntyped(right) ? castToNamed(right, "interval", "") : right);
  }
  rel::Exprs operands = {left, right};
  if (name == "-" || name.ends_with("DISTINCT FROM")) {
    meetInZone(operands);
  }
  return applyOperator(name, operands[0], operands[1]);
}

ExprPtr Calendar::call(const std::string& function, rel::Exprs arguments) {
  if (function == "date" && arguments.size() == 1 && isTime(arguments[0]->type)) {
    return convert(arguments[0], TypeKind::Date);
  }
  for (ExprPtr& argument : arguments) {
    argument = function == "age" && options_.zone && isInstant(argument) ? local(argument) : argument;
  }
  const bool takesField = function == "date_trunc" || function == "extract" || function == "date_part";
  const std::size_t position = takesField ? 1 : 0;
  if ((!takesField && function != "to_char") || arguments.size() != 2 || !isTime(arguments[position]->type)) {
    return callFunction(function, std::move(arguments));
  }
  const ExprPtr time = arguments[position];
  const std::string field = takesField && rel::isConstant(arguments[0]) ? sqltext::folded(arguments[0]->text) : "";
  const bool shifts =
      time->type.kind == TypeKind::TimestampTz ? options_.zone && field != "epoch" : function == "date_trunc";
  arguments[position] = shifts ? local(time) : time;
  ExprPtr result = callFunction(function, std::move(arguments));
  const std::optional<Grain> grain =
      field == "dow" || field == "isodow" || field == "doy" ? Grain::Day : findGrain(field);
  if (!grain || *grain == Grain::Second || (*grain == Grain::Week && options_.weekStart != 1)) {
    return result;
  }
  return note({result, time, *grain, function == "date_trunc"});
}

ExprPtr Calendar::rangeOf(const Periodic& period, const std::string& name, const ExprPtr& constant) {
  const ExprPtr moment = localConstant(constant, period.value->type);
  const Span length = lengthOf(period.grain);
  const Grain startsUnit = unitStartingAt(moment);
  const bool isStart = (period.grain == unitOf(period.grain) && startsUnit >= period.grain) ||
                       (period.grain == Grain::Year && moment->text.ends_with("-01-01"));
  const ExprPtr next = later(isStart ? moment : truncate(moment, period.grain), length);
  const ExprPtr first = isStart ? moment : later(truncate(justBefore(moment), period.grain), length);
  const auto bound = [&](const char* comparison, const ExprPtr& timestamp) {
    const ExprPtr test = applyOperator(comparison, period.time, comparableWith(timestamp, period.time->type));
    return note({test, period.time, period.grain});
  };
  if (name == "=") {
    return rel::allOf({bound(">=", first), bound("<", next)});
  }
  return bound(name[0] == '<' ? "<" : ">=", name == "<" || name == ">=" ? first : next);
}

ExprPtr Calendar::compare(const ExprPtr& left, const std::string& name, const ExprPtr& right) {
  if (!isOrdering(name) && name != "<>") {
    return nullptr;
  }
  const bool isConstant = rel::columnsOf(right).empty();
  if (!isConstant && rel::columnsOf(left).empty()) {
    return compare(right, name == "<>" ? name : mirrored(name), left);
  }
  const bool withTime = isTime(right->type) || (right->kind == rel::ExprKind::Literal && isUntyped(right));
  if (std::optional<Periodic> period = isConstant && name != "<>" ? periodicOf(left) : std::nullopt) {
    if (period->isStart && withTime) {
      return rangeOf(*period, name, right);
    }
    if (!period->isStart && period->grain == Grain::Year && left->type.isNumber() && right->text.size() == 4 &&
        right->kind == rel::ExprKind::Literal && startsLike(right->text, "9999") && right->text[0] != '0') {
      return rangeOf(*period, name, rel::literal(right->text + "-01-01", TypeKind::Timestamp));
    }
  }
  if (!isTime(left->type) || !withTime) {
    return nullptr;
  }
  const bool zoned = left->type.kind == TypeKind::TimestampTz;
  ExprPtr other = right;
  if (options_.zone && zoned != (right->type.kind == TypeKind::TimestampTz) && (zoned || isTime(right->type))) {
    other = comparableWith(localConstant(right, left->type), left->type);
  }
  const ExprPtr test = applyOperator(name, left, other);
  const Grain unit = name == ">=" || name == "<" ? unitStartingAt(right) : Grain::Instant;
  return unit > Grain::Instant ? note({test, left, unit}) : test;
}

Grain Calendar::resolutionOf(const ExprPtr& value, const ExprPtr& time) const {
  base::checkpoint();
  if (const std::optional<Periodic> periodic = periodicOf(value); periodic && rel::same(periodic->time, time)) {
    return unitOf(periodic->grain);
  }
  if (rel::same(value, time)) {
    return time->type.kind == TypeKind::Date ? Grain::Day : Grain::Instant;
  }
  Grain unit = Grain::Month;
  for (const ExprPtr& argument : value->arguments) {
    unit = std::min(unit, resolutionOf(argument, time));
  }
  return unit;
}

}  // namespace coa::metric
