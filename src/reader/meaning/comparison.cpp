#include "reader/meaning/comparison.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "reader/meaning/finish.h"
#include "reader/meaning/phrase.h"

namespace coa::reader {
namespace {

namespace chrono = std::chrono;

chrono::year_month_day civilDay(double day) { return chrono::sys_days(chrono::days(static_cast<int>(day))); }

// A column of years can only be compared with whole years.
bool periodsAsYears(Condition& test) {
  const auto startsYear = [](double day) {
    return civilDay(day).month() == chrono::January && civilDay(day).day() == chrono::day(1);
  };
  const Constant period = test.values[0];
  if (!startsYear(period.low) || !startsYear(period.high)) {
    return false;
  }
  const int first = static_cast<int>(civilDay(period.low).year());
  const int last = static_cast<int>(civilDay(period.high).year()) - 1;
  if (test.op == Op::Equal && first != last) {
    test.op = Op::Between;
    test.values = {numberConstant(first), numberConstant(last)};
  } else {
    test.values = {numberConstant(test.op == Op::Greater || test.op == Op::AtMost ? last : first)};
  }
  return true;
}

bool convertUnit(const Context& context, const Term& subject, Constant& number) {
  if (subject.kind == TermKind::Column && subject.aggregate != Aggregate::Count &&
      context.columnOf(subject).scale > 1 && number.low >= context.columnOf(subject).scale) {
    return false;  // It may or may not be in the column's thousands.
  }
  if (number.unit.empty()) {
    return true;
  }
  if (subject.operation == kElapsed) {
    const std::optional<int> seconds = secondsIn(number.unit);
    number = numberConstant(number.low * seconds.value_or(0) / subject.id);
    return seconds.has_value();
  }
  if (subject.kind != TermKind::Column || subject.aggregate == Aggregate::Count) {
    return number.unit == "money" && subject.kind != TermKind::Row;
  }
  const Column& column = context.columnOf(subject);
  const auto asked = lore().units.find(std::string(number.unit));
  if (asked == lore().units.end() || (!column.unit && number.unit == "year" && hasWord(column.words, "age"))) {
    return !column.isIdentifier && !column.isYear &&
           (number.unit == "year" || !column.unit || column.unit->dimension == number.unit);
  }
  if (!column.unit || column.unit->dimension != asked->second.dimension) {
    return false;
  }
  number = numberConstant(number.low * asked->second.size / column.unit->size);
  return true;
}

bool fitNumbers(const Context& context, Condition& test) {
  if (!makeNumeric(context, test.subject)) {
    return false;
  }
  for (Constant& value : test.values) {
    if (!convertUnit(context, test.subject, value)) {
      return false;
    }
    value.unit = {};
  }
  return true;
}

// Someone is older than 30 from the day of turning 31.
bool ageAsBirth(const Context& context, Condition& test) {
  constexpr double kOldest = 150;
  const double age = test.values[0].low;
  if (age != std::floor(age) || age < 0 || age > kOldest || !isDate(context, test.subject)) {
    return false;
  }
  if (test.op == Op::Between) {
    test.subject.grain = Grain::Age;
    return true;
  }
  const auto dayAfterTurning = [&](double years) {
    return monthsAfter(context.today, -12 * static_cast<int>(years)) + chrono::days(1);
  };
  test.values = {periodConstant(dayAfterTurning(age + 1), dayAfterTurning(age))};
  return true;
}

// "older than 30 days" is from before the day that was 30 days ago.
bool ageAsDay(const Context& context, Condition& test) {
  constexpr double kMost = 5000;
  const Constant& age = test.values[0];
  const bool inYears = age.unit == "year";
  const int days = secondsIn(age.unit).value_or(0) / 86400;
  if (test.op == Op::Equal || test.op > Op::AtLeast || (days == 0 && !inYears) || age.low < 0 ||
      age.low > (inYears ? 500 : kMost) || age.low != std::floor(age.low)) {
    return false;
  }
  const int steps = static_cast<int>(age.low);
  const chrono::sys_days day =
      inYears ? monthsAfter(context.today, -12 * steps) : context.today - chrono::days(days * steps);
  test.values = {periodConstant(day, day + chrono::days(1))};
  return true;
}

// `column` is null for a count or a formula.
bool fitNumber(const Context& context, Condition& test, const Comparison& comparison, const Column* column) {
  if (column != nullptr && column->isBirth && test.subject.grain == Grain::None &&
      comparison.notion.starts_with("age")) {
    return (test.values[0].unit.empty() || test.values[0].unit == "year") && ageAsBirth(context, test);
  }
  if (comparison.notion.starts_with("age") && isDate(context, test.subject)) {
    return ageAsDay(context, test);
  }
  if (test.op == Op::Equal && test.subject.isPlain() && column->kind == ValueKind::Text &&
      test.subject.grain == Grain::None && test.values[0].unit.empty() &&
      (column->isIdentifier || column->isYear || context.shapeOf(test.subject.id).holds == Holds::Numbers)) {
    return !column->isYear || test.values[0].low > 1000;
  }
  return test.op < Op::Contains && (!comparison.isTemporal || isTime(context, test.subject)) &&
         (column == nullptr || !column->isYear || test.values[0].low > 1000) && fitNumbers(context, test);
}

bool fitConstants(const Context& context, Condition& test, const Comparison& comparison) {
  const bool isColumn = test.subject.kind == TermKind::Column && test.subject.aggregate != Aggregate::Count;
  const Column* column = isColumn ? &context.columnOf(test.subject) : nullptr;
  switch (test.values[0].kind) {
    case ConstantKind::Text:
      if (test.values[0].unit == kWeekday) {
        const bool fits = test.op == Op::Equal && test.subject.isPlain() && test.subject.grain == Grain::None &&
                          isDate(context, test.subject);
        test.subject.grain = Grain::Weekday;
        return fits;
      }
      return test.op >= Op::Contains && test.subject.isPlain() && column->kind == ValueKind::Text;
    case ConstantKind::Number:
      return fitNumber(context, test, comparison, column);
    case ConstantKind::Period:
      // "born in February" is not about the last one.
      if (!isTime(context, test.subject) || test.op >= Op::Contains || (column->isBirth && test.values[0].yearless) ||
          (test.subject.grain != Grain::None && test.subject.grain != Grain::Year)) {
        return false;
      }
      test.subject.grain = Grain::None;
      if (column->isYear) {
        return periodsAsYears(test) && fitNumbers(context, test);
      }
      return column->kind == ValueKind::Time || context.shapeOf(test.subject.id).holds == Holds::Dates;
  }
  return false;
}

// Another column of the same row.
bool fitColumn(const Context& context, Condition& test, Term other) {
  Term& own = test.subject;
  if (!own.isPlain() || own.id == other.id || test.op == Op::Equal || test.op > Op::AtLeast) {
    return false;
  }
  const Column& left = context.columnOf(own);
  const Column& right = context.columnOf(other);
  if (left.table != right.table || left.kind != right.kind ||
      (left.kind != ValueKind::Time && !(left.isMeasure() && right.isMeasure()))) {
    return false;
  }
  other.path = own.path;
  own = {.kind = TermKind::Formula, .path = other.path, .operation = kCompared, .operands = {own, other}};
  return true;
}

// "more rooms than Seaview": the same count or sum, of one row that is named.
std::optional<Frame> figureOf(const Context& context, const Term& subject, const Frame& named) {
  if (!named.isValue || named.conditions.back().values.size() != 1 ||
      !namesRow(context, named.conditions.back().subject) || !subject.path.empty() || subject.kind > TermKind::Column) {
    return std::nullopt;
  }
  const Frame all{.root = subject.kind == TermKind::Row ? subject.id : context.columnOf(subject).table,
                  .outputs = {subject}};
  std::vector<Priced<Frame>> ways = attach(context, all, restrictionBy(named));
  return ways.size() == 1 && ways[0].price.doubt < 0.5 && all.root != named.root
             ? std::optional(std::move(ways[0].value))
             : std::nullopt;
}

// "than Kim", "than the oldest" and "than all nurses". "Than any nurse" may mean all or some, and "than their manager"
// differs from row to row.
bool isOneYardstick(const Context& context, const Frame& things) {
  const auto singlesOut = [&](const Condition& own) {
    return own.kind == ConditionKind::Among ||
           (own.kind == ConditionKind::Test && own.subject.path == mainPathOf(things) &&
            namesRow(context, own.subject));
  };
  return things.isUniversal || things.pick || std::ranges::any_of(things.conditions, singlesOut);
}

// The frame whose one value the subject is compared with.
std::optional<Frame> yardstickOf(const Context& context, const Term& subject, const Comparison& comparison, Op op) {
  if (comparison.other && !comparison.other->isThing()) {
    const Term& value = comparison.other->outputs[0];
    const bool alike = subject.isAggregated() || value.kind != TermKind::Column || value.id == subject.id;
    const bool isOne = value.isAggregated() && comparison.other->outputs.size() == 1;
    if (!alike || isOne) {
      return alike ? std::optional(*comparison.other) : std::nullopt;
    }
  }
  if (subject.isAggregated() && comparison.other && op != Op::Equal) {
    return figureOf(context, subject, *comparison.other);
  }
  if (comparison.other && comparison.other->isThing() && !isOneYardstick(context, *comparison.other)) {
    return std::nullopt;
  }
  if (!subject.isPlain() || (op == Op::Equal && comparison.ofSubject == Aggregate::None)) {
    return std::nullopt;
  }
  const int table = context.columnOf(subject).table;
  Frame frame = comparison.other ? *comparison.other : Frame{.root = table};
  if (frame.root != table || !closePick(context, frame)) {
    return std::nullopt;
  }
  Term value = subject;
  value.path.clear();
  value.isTally = false;
  const Aggregate extreme = op == Op::Greater || op == Op::AtLeast ? Aggregate::Maximum : Aggregate::Minimum;
  value.aggregate = comparison.ofSubject == Aggregate::None ? extreme : comparison.ofSubject;
  frame.outputs = {std::move(value)};
  return frame;
}

// The column of the subject's own table that says which one of those a row belongs to.
std::optional<Term> keyOf(const Context& context, const Term& subject, const Frame& within) {
  const Model& model = context.model;
  if (!subject.isPlain() || !within.isBare() || within.outputs.size() != 1) {
    return std::nullopt;
  }
  const int table = context.columnOf(subject).table;
  if (within.outputs[0].isPlain()) {
    return within.root == table ? std::optional(within.outputs[0]) : std::nullopt;
  }
  const std::vector<int>& links = model.tables[table].parents;
  const auto leadsThere = [&](int link) {
    return model.links[link].parent == within.root && model.links[link].from.size() == 1;
  };
  if (!within.isThing() || std::ranges::count_if(links, leadsThere) != 1) {
    return std::nullopt;
  }
  return columnTerm(model.links[*std::ranges::find_if(links, leadsThere)].from[0]);
}

bool fitOther(const Context& context, Condition& test, const Comparison& comparison) {
  if (comparison.other && comparison.other->isBare() && comparison.other->outputs[0].isPlain()) {
    return !comparison.within && (!comparison.isTemporal || isTime(context, test.subject)) &&
           fitColumn(context, test, comparison.other->outputs[0]);
  }
  if (test.op > Op::AtLeast || (!makeNumeric(context, test.subject) && !isTime(context, test.subject))) {
    return false;
  }
  // "more orders than average" is an average over the owners, which are not known yet.
  if (test.subject.isAggregated() && !comparison.other) {
    test.query = std::make_shared<const Query>();
    return comparison.ofSubject == Aggregate::Average && !comparison.within && test.op != Op::Equal &&
           (test.subject.aggregate == Aggregate::Count || test.subject.aggregate == Aggregate::Sum);
  }
  std::optional<Frame> yardstick = yardstickOf(context, test.subject, comparison, test.op);
  std::optional<Finished> finished =
      yardstick ? finish(context, *std::move(yardstick), {.isInner = true}) : std::nullopt;
  if (!finished || (!finished->query.groups.empty() && finished->query.outputs[0].overGroups == Aggregate::None)) {
    return false;
  }
  if (comparison.within) {
    std::optional<Term> key = keyOf(context, test.subject, *comparison.within);
    Query& query = finished->query;
    if (!key || !query.groups.empty() || query.root != context.columnOf(*key).table) {
      return false;
    }
    query.groups.push_back(*key);
    query.outputs.push_back(*key);
    key->path = test.subject.path;
    test.within = {*std::move(key)};
  }
  test.query = std::make_shared<const Query>(std::move(finished->query));
  return true;
}

}  // namespace

Op mirrored(Op op) {
  constexpr Op kMirrors[] = {Op::Equal, Op::Greater, Op::AtLeast, Op::Less, Op::AtMost};
  return op <= Op::AtLeast ? kMirrors[static_cast<int>(op)] : op;
}

Constant numberConstant(double value) {
  std::array<char, 400> digits{};
  const auto written = std::to_chars(digits.begin(), digits.end(), value, std::chars_format::fixed);
  return {.kind = ConstantKind::Number, .text = std::string(digits.begin(), written.ptr), .low = value};
}

Constant periodConstant(chrono::sys_days first, chrono::sys_days end) {
  return {.kind = ConstantKind::Period,
          .low = static_cast<double>(first.time_since_epoch().count()),
          .high = static_cast<double>(end.time_since_epoch().count())};
}

std::optional<int> secondsIn(std::string_view unit) {
  const auto found = lore().units.find(std::string(unit));
  const bool isTime = found != lore().units.end() && found->second.dimension == "time" && found->second.size >= 1;
  return isTime ? std::optional(static_cast<int>(found->second.size)) : std::nullopt;
}

std::string dayText(double day) {
  const chrono::year_month_day date = civilDay(day);
  const auto padded = [](auto number, std::size_t width) {
    const std::string digits = std::to_string(number);
    return std::string(width - std::min(width, digits.size()), '0') + digits;
  };
  return padded(static_cast<int>(date.year()), 4) + "-" + padded(static_cast<unsigned>(date.month()), 2) + "-" +
         padded(static_cast<unsigned>(date.day()), 2);
}

chrono::sys_days monthsAfter(chrono::sys_days day, int months) {
  const chrono::year_month_day moved = chrono::year_month_day(day) + chrono::months(months);
  return moved.ok() ? chrono::sys_days(moved) : chrono::sys_days(moved.year() / moved.month() / chrono::last);
}

std::optional<Condition> testOf(const Context& context, Term subject, Comparison comparison) {
  if (subject.isRow() || subject.kind == TermKind::SomeCount || subject.overGroups != Aggregate::None) {
    return std::nullopt;
  }
  // A count may be larger, but not longer or heavier.
  if (subject.aggregate == Aggregate::Count && !comparison.notion.empty() && !comparison.notion.starts_with("size")) {
    return std::nullopt;
  }
  if (!comparison.notion.empty() && subject.kind == TermKind::Column && subject.aggregate != Aggregate::Count) {
    const std::optional<Implied> fit = fitOf(context.model, subject, comparison.notion);
    if (!fit && !comparison.notion.ends_with("@any")) {
      return std::nullopt;
    }
    comparison.op = fit && fit->sign < 0 ? mirrored(comparison.op) : comparison.op;
  }
  Condition test{.kind = ConditionKind::Test, .subject = std::move(subject), .op = comparison.op};
  test.values = comparison.values;
  const bool fits = test.op == Op::Known  ? test.subject.isPlain()
                    : test.values.empty() ? fitOther(context, test, comparison)
                                          : fitConstants(context, test, comparison);
  if (!fits) {
    return std::nullopt;
  }
  if (comparison.negated) {
    negate(test);
  }
  return test;
}

std::uint64_t hashOf(const Comparison& comparison) {
  std::uint64_t hash =
      mixed(static_cast<std::uint64_t>(comparison.op), static_cast<std::uint64_t>(comparison.ofSubject));
  hash = mixed(hash, (comparison.negated ? 1U : 0U) + (comparison.isTemporal ? 2U : 0U) + 4 * comparison.notion.size());
  for (const Constant& value : comparison.values) {
    hash = mixed(hash, hashOf(value));
  }
  return mixed(mixed(hash, comparison.other ? hashOf(*comparison.other) : 0),
               comparison.within ? hashOf(*comparison.within) : 0);
}

}  // namespace coa::reader
