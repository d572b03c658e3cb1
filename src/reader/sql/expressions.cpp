#include "reader/sql/expressions.h"

#include <algorithm>

#include "reader/meaning/comparison.h"

namespace coa::reader {
namespace {

using relational::ExprPtr;
using relational::Exprs;
using schema::TypeKind;

const char* operatorOf(Op op) {
  constexpr const char* kOperators[] = {"=", "<", "<=", ">", ">="};
  return kOperators[static_cast<int>(op)];
}

ExprPtr literalFor(const Constant& value, const schema::Type& type) {
  if (value.kind == ConstantKind::Text || !type.isNumber()) {
    return relational::literal(value.text, type.kind == TypeKind::Other ? TypeKind::Text : type);
  }
  // A float is compared in its own precision, or 4.1 would differ from a stored 4.1.
  const bool isSmall = value.text.find('.') == std::string::npos && value.text.size() < 10;
  return relational::literal(value.text, type.isFloat() ? type : isSmall ? TypeKind::Integer : TypeKind::Numeric);
}

ExprPtr periodTest(Op op, const Constant& period, const ExprPtr& time) {
  const auto bound = [&](const char* name, double day) {
    return relational::compare(time, name, relational::literal(dayText(day), time->type));
  };
  switch (op) {
    case Op::Less:
      return bound("<", period.low);
    case Op::AtMost:
      return bound("<", period.high);
    case Op::Greater:
      return bound(">=", period.high);
    case Op::AtLeast:
      return bound(">=", period.low);
    default:
      return relational::allOf({bound(">=", period.low), bound("<", period.high)});
  }
}

ExprPtr searchTest(Op op, std::string_view text, const ExprPtr& subject) {
  std::string pattern = op == Op::StartsWith ? "" : "%";
  // Those who type a pattern's own signs around the text mean no more than the words say.
  if (text.size() > 1 && text.starts_with('%')) {
    text.remove_prefix(1);
    text.remove_suffix(text.size() > 1 && text.ends_with('%') ? 1 : 0);
  }
  for (const char c : text) {
    pattern += c == '%' || c == '_' || c == '\\' ? std::string{'\\', c} : std::string(1, c);
  }
  pattern += op == Op::EndsWith ? "" : "%";
  const bool isText = subject->type.kind == TypeKind::Text;
  return relational::compare(isText ? subject : relational::cast(subject, TypeKind::Text), "ILIKE",
                             relational::textLiteral(pattern));
}

ExprPtr positiveTest(const Condition& test, const ExprPtr& subject) {
  if (test.op == Op::Known) {
    return relational::isNotNull(subject);
  }
  if (test.values.empty()) {
    throw Inexpressible{"it compares two figures where only a constant can stand"};
  }
  const Constant& first = test.values[0];
  if (test.op >= Op::Contains) {
    return searchTest(test.op, first.text, subject);
  }
  if (first.kind == ConstantKind::Period) {
    return periodTest(test.op, first, subject);
  }
  Exprs values;
  std::ranges::transform(test.values, std::back_inserter(values),
                         [&](const Constant& value) { return literalFor(value, subject->type); });
  if (test.op == Op::Between) {
    return relational::allOf(
        {relational::compare(subject, ">=", values[0]), relational::compare(subject, "<=", values[1])});
  }
  const ExprPtr own = subject->type.kind == TypeKind::Other ? relational::cast(subject, TypeKind::Text) : subject;
  return test.op == Op::Equal ? relational::isIn(own, std::move(values))
                              : relational::compare(own, operatorOf(test.op), values[0]);
}

// Text that does not start as a date does is null.
ExprPtr asTime(const ExprPtr& stored) {
  if (stored->type.kind != TypeKind::Text) {
    return stored;
  }
  const ExprPtr pattern =
      relational::textLiteral("^[12][0-9]{3}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])($|[ T][0-9])");
  return relational::when(relational::compare(stored, "~", pattern), relational::cast(stored, TypeKind::Timestamp));
}

ExprPtr partOfTime(const char* part, const ExprPtr& time) {
  return relational::function("date_part", {relational::textLiteral(part), time}, TypeKind::Double);
}

ExprPtr asInstant(const ExprPtr& time) {
  return time->type.kind == TypeKind::Date ? relational::cast(time, TypeKind::Timestamp) : time;
}

}  // namespace

std::string_view grainName(Grain grain) {
  constexpr std::string_view kNames[] = {"",     "hour", "day",     "week",        "month", "quarter",
                                         "half", "year", "weekday", "hour_of_day", "age"};
  return kNames[static_cast<int>(grain)];
}

std::string_view unitName(int seconds) {
  return seconds > 86400    ? "weeks"
         : seconds == 86400 ? "days"
         : seconds == 3600  ? "hours"
         : seconds == 60    ? "minutes"
                            : "seconds";
}

ExprPtr constantTest(const Condition& test, const ExprPtr& subject) {
  ExprPtr positive = positiveTest(test, subject);
  if (!test.negated) {
    return positive;
  }
  // What was never resolved was "not resolved in April" either.
  const bool isPeriod = !test.values.empty() && test.values[0].kind == ConstantKind::Period;
  return isPeriod
             ? relational::anyOf({relational::negate(positive), relational::negate(relational::isNotNull(subject))})
             : relational::negate(positive);
}

ExprPtr comparisonTest(const Condition& test, const ExprPtr& subject, const ExprPtr& other) {
  const ExprPtr positive = relational::compare(subject, operatorOf(test.op), other);
  return test.negated ? relational::negate(positive) : positive;
}

ExprPtr formulaOf(char operation, const ExprPtr& left, const ExprPtr& right) {
  if (operation != '/' && operation != '%') {
    return relational::binary(left, std::string(1, operation), right,
                              left->type.kind > right->type.kind ? left->type : right->type);
  }
  const ExprPtr exact = left->type.isInteger() ? relational::cast(left, TypeKind::Numeric) : left;
  const ExprPtr scaled =
      operation == '%' ? relational::binary(relational::integerLiteral(100), "*", exact, exact->type) : exact;
  const ExprPtr divisor = relational::function("NULLIF", {right, relational::integerLiteral(0)}, right->type,
                                               {.nulls = relational::Nulls::Strict});
  return relational::binary(scaled, "/", divisor, right->type.isFloat() ? right->type : exact->type);
}

ExprPtr timeBetween(const ExprPtr& from, const ExprPtr& to, int seconds) {
  constexpr int kDay = 86400;
  if (from->type.kind == TypeKind::Date && to->type.kind == TypeKind::Date && seconds == kDay) {
    return relational::binary(to, "-", from, TypeKind::Integer);
  }
  const ExprPtr span = relational::binary(asInstant(asTime(to)), "-", asInstant(asTime(from)), TypeKind::Interval);
  return relational::binary(partOfTime("epoch", span), "/", relational::integerLiteral(seconds), TypeKind::Double);
}

ExprPtr inGrain(const ExprPtr& stored, Grain grain, std::string_view now) {
  const ExprPtr time = grain == Grain::None ? stored : asTime(stored);
  if (grain == Grain::Year || grain == Grain::HourOfDay) {
    return relational::cast(partOfTime(grain == Grain::Year ? "year" : "hour", time), TypeKind::Integer);
  }
  if (grain == Grain::Weekday) {
    return relational::function("to_char", {time, relational::textLiteral("FMDay")}, TypeKind::Text);
  }
  if (grain == Grain::Age) {
    const ExprPtr today = relational::literal(std::string(now.substr(0, now.find_first_of(" T"))), TypeKind::Timestamp);
    const ExprPtr born = relational::cast(relational::cast(time, TypeKind::Date), TypeKind::Timestamp);
    return relational::cast(partOfTime("year", relational::function("age", {today, born}, TypeKind::Interval)),
                            TypeKind::Integer);
  }
  if (grain == Grain::None || grain == Grain::Day) {
    return grain == Grain::Day ? relational::cast(time, TypeKind::Date) : time;
  }
  const ExprPtr instant = asInstant(time);
  const ExprPtr start = relational::function(
      "date_trunc", {relational::textLiteral(std::string(grainName(grain))), instant}, instant->type);
  return grain == Grain::Hour ? start : relational::cast(start, TypeKind::Date);
}

ExprPtr asNumber(const ExprPtr& text) {
  const ExprPtr own = relational::cast(text, TypeKind::Text);
  return relational::when(relational::compare(own, "~", relational::textLiteral("^ *-?[0-9]+([.][0-9]+)? *$")),
                          relational::cast(own, TypeKind::Numeric));
}

std::string_view aggregateName(Aggregate aggregate) {
  constexpr std::string_view kNames[] = {"", "count", "sum", "avg", "min", "max", "median"};
  return kNames[static_cast<int>(aggregate)];
}

ExprPtr aggregateOf(Aggregate aggregate, const ExprPtr& value, bool distinct) {
  schema::Type type = value->type;
  if (aggregate == Aggregate::Median) {
    return relational::withinGroup(
        relational::aggregate("percentile_cont", {relational::literal("0.5", TypeKind::Numeric)}, TypeKind::Double),
        value);
  }
  if (aggregate == Aggregate::Count ||
      (aggregate == Aggregate::Sum && type.isInteger() && type.kind != TypeKind::BigInt)) {
    type = TypeKind::BigInt;
  } else if (aggregate == Aggregate::Average || (aggregate == Aggregate::Sum && type.isInteger())) {
    type = type.isFloat() ? TypeKind::Double : TypeKind::Numeric;
  }
  return relational::aggregate(std::string(aggregateName(aggregate)), {value}, std::move(type), distinct);
}

}  // namespace coa::reader
