#include "metric/allowlist.h"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <optional>

#include "base/error.h"
#include "metric/calendar.h"
#include "metric/functions.h"
#include "text/suggestion.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;
using rel::Type;
using rel::TypeKind;

enum class Result : std::uint8_t {
  Boolean,
  Integer,
  Count,
  Fraction,
  Text,
  Date,
  Timestamp,
  Interval,
  First,
  Widest,
  Total
};

// Names, each between two spaces, that give the same sort of result.
struct Family {
  Result result;
  std::string_view names;
};

constexpr std::array<Family, 6> kAggregates = {{
    {Result::Count, " count regr_count "},
    {Result::Total, " sum "},
    {Result::Fraction,
     " avg stddev stddev_pop stddev_samp variance var_pop var_samp corr covar_pop covar_samp regr_slope "
     "regr_intercept regr_r2 regr_avgx regr_avgy regr_sxx regr_sxy regr_syy "},
    {Result::First, " min max bit_and bit_or bit_xor "},
    {Result::Text, " string_agg "},
    {Result::Boolean, " bool_and bool_or every "},
}};

constexpr std::array<Family, 2> kOrderedAggregates = {{
    {Result::Fraction, " percentile_cont "},
    {Result::First, " percentile_disc mode "},
}};

constexpr std::array<Family, 9> kFunctions = {{
    {Result::Fraction,
     " round trunc ceil ceiling floor sign sqrt cbrt power pow exp ln log log10 div pi extract date_part to_number "},
    {Result::First, " abs "},
    {Result::Widest, " mod "},
    {Result::Integer,
     " length char_length character_length octet_length strpos position cardinality array_length "
     "jsonb_array_length num_nulls num_nonnulls width_bucket "},
    {Result::Text,
     " lower upper initcap btrim ltrim rtrim left right substr substring split_part concat concat_ws to_char "
     "jsonb_typeof like_escape similar_to_escape replace translate lpad rpad reverse md5 "
     "regexp_replace array_to_string jsonb_extract_path_text "},
    {Result::Boolean, " starts_with isfinite "},
    {Result::Date, " date make_date to_date "},
    {Result::Timestamp, " date_trunc timezone to_timestamp "},
    {Result::Interval, " age justify_interval justify_days justify_hours "},
}};

constexpr std::string_view kComparisons =
    "|=|<>|<|<=|>|>=|LIKE|NOT LIKE|ILIKE|NOT ILIKE|~|~*|!~|!~*|IS DISTINCT FROM|IS NOT DISTINCT FROM|@>|<@|&&|?|";
constexpr std::string_view kOtherOperators = " + - * / % ^ || -> ->> #> #>> ";

template <std::size_t Size>
std::optional<Result> resultOf(const std::array<Family, Size>& families, const std::string& name) {
  for (const Family& family : families) {
    if (name.find(' ') == std::string::npos && family.names.find(" " + name + " ") != std::string_view::npos) {
      return family.result;
    }
  }
  return std::nullopt;
}

template <std::size_t Size>
void addNames(const std::array<Family, Size>& families, std::vector<std::string>& names) {
  for (const Family& family : families) {
    for (std::size_t start = 1; start < family.names.size(); start += names.back().size() + 1) {
      names.emplace_back(family.names.substr(start, family.names.find(' ', start) - start));
    }
  }
}

base::Error refusal(const std::string& what) {
  return base::notSupported(what + " in a metric")
      .withDetail("A metric runs with the rights of each reader, so it can use only what is built in and pure.");
}

bool widens(const Type& type, const Type& wider) {
  return wider.kind > type.kind && ((type.isNumber() && wider.isNumber()) || (isTime(type) && isTime(wider)));
}

// Of numbers or of times, the widest type; else that of the first value that has one.
Type commonType(const Exprs& values) {
  std::optional<Type> common;
  for (const ExprPtr& value : values) {
    if (!isUntyped(value) && (!common || widens(*common, value->type))) {
      common = value->type;
    }
  }
  return common.value_or(TypeKind::Text);
}

Type typeOf(Result result, const Exprs& arguments) {
  Type first = arguments.empty() ? Type(TypeKind::Double) : arguments[0]->type;
  switch (result) {
    case Result::Boolean:
      return TypeKind::Boolean;
    case Result::Integer:
      return TypeKind::Integer;
    case Result::Count:
      return TypeKind::BigInt;
    case Result::Fraction:
      return first.isFloat() ? TypeKind::Double : TypeKind::Numeric;
    case Result::Text:
      return TypeKind::Text;
    case Result::Date:
      return TypeKind::Date;
    case Result::Timestamp:
      return TypeKind::Timestamp;
    case Result::Interval:
      return TypeKind::Interval;
    case Result::Widest:
      return commonType(arguments);
    case Result::Total:
      return first.isInteger() ? Type(first.kind == TypeKind::BigInt ? TypeKind::Numeric : TypeKind::BigInt) : first;
    case Result::First:
      break;
  }
  return first;
}

Type aggregateType(Result result, const Exprs& arguments) {
  const bool ofIntervals = !arguments.empty() && arguments[0]->type.kind == TypeKind::Interval;
  return typeOf(result == Result::Fraction && ofIntervals ? Result::First : result, arguments);
}

Type spelledType(const std::string& sqlName) {
  return {TypeKind::Other, std::make_shared<const schema::TypeDetail>(schema::TypeDetail{.sqlName = sqlName})};
}

Type arithmeticType(const std::string& name, const ExprPtr& left, const ExprPtr& right) {
  if (name == "->>" || name == "#>>" || (name == "||" && left->type.kind != TypeKind::Jsonb)) {
    return TypeKind::Text;
  }
  const Type common = commonType({left, right});
  if (name == "^") {
    return common.kind == TypeKind::Numeric ? TypeKind::Numeric : TypeKind::Double;
  }
  const auto isMoment = [](const Type& type) {
    return type.kind >= TypeKind::Date && type.kind <= TypeKind::TimestampTz;
  };
  const Type& second = isUntyped(right) ? common : right->type;
  if (name == "-" && isMoment(common) && isMoment(second)) {
    return common.kind == TypeKind::Date && second.kind == TypeKind::Date ? TypeKind::Integer : TypeKind::Interval;
  }
  // A date with a length or a time of day is no longer a date.
  if (const Type& time = isTime(common) ? common : second; isTime(time) && !common.isNumber() && !second.isNumber()) {
    const bool hasOffset = common.kind == TypeKind::TimeTz || second.kind == TypeKind::TimeTz;
    return hasOffset ? TypeKind::TimestampTz : std::max(time.kind, TypeKind::Timestamp);
  }
  return common.isNumber() && !second.isNumber() ? second : common;
}

ExprPtr nullIfZero(ExprPtr divisor) {
  const Type type = divisor->type;
  const std::string digits = divisor->text.substr(0, divisor->text.find_first_of("eE"));
  if (divisor->kind == rel::ExprKind::Literal && digits.find_first_of("123456789") != std::string::npos) {
    return divisor;
  }
  ExprPtr zero = type.isNumber() ? rel::integerLiteral(0) : rel::textLiteral("0");
  return rel::function("NULLIF", {std::move(divisor), std::move(zero)}, type, {.nulls = rel::Nulls::Unknown});
}

ExprPtr comparison(const std::string& name, ExprPtr left, ExprPtr right) {
  const Type type = commonType({left, right});
  if ((name == "=" || name == "<>") && type.detail && !type.detail->equalityOperator.empty()) {
    ExprPtr equal = rel::binary(std::move(left), type.detail->equalityOperator, std::move(right), TypeKind::Boolean);
    return name == "=" ? equal : rel::negate(equal);
  }
  const rel::Nulls nulls = name.starts_with("IS ") ? rel::Nulls::Never : rel::Nulls::FromArguments;
  return rel::binary(std::move(left), name, std::move(right), TypeKind::Boolean, {.nulls = nulls});
}

// The server would only complain once there are rows.
void checkFraction(const ExprPtr& fraction) {
  const bool isWritten = fraction->kind == rel::ExprKind::Literal && fraction->type.isNumber();
  const double value = isWritten ? std::strtod(fraction->text.c_str(), nullptr) : 0;
  if (value < 0 || value > 1) {
    throw base::Error(sqlstate::kInvalidParameterValue, "percentile " + fraction->text + " is not between 0 and 1")
        .withHint("Write 0.9 for the 90th percentile.");
  }
}

}  // namespace

bool isUntyped(const ExprPtr& value) { return rel::isConstant(value) && value->type.kind == TypeKind::Text; }

bool isAggregate(const std::string& name) {
  return name == "median" || name == "percentile" || resultOf(kAggregates, name) || resultOf(kOrderedAggregates, name);
}

ExprPtr callAggregate(const std::string& name, Exprs arguments, bool distinct) {
  if (name == "median") {
    if (arguments.size() != 1 || distinct) {
      throw base::Error(sqlstate::kUndefinedFunction, "median takes one argument, without DISTINCT");
    }
    return callOrderedAggregate("percentile_cont", {rel::literal("0.5", TypeKind::Numeric)}, arguments[0]);
  }
  if (name == "percentile") {
    if (arguments.size() != 2 || distinct) {
      throw base::Error(sqlstate::kUndefinedFunction, "percentile takes a value and a fraction, without DISTINCT");
    }
    return callOrderedAggregate("percentile_cont", {arguments[1]}, arguments[0]);
  }
  // As in MySQL and the warehouses: the combinations that have no null.
  if (name == "count" && distinct && arguments.size() > 1) {
    Exprs present;
    std::ranges::transform(arguments, std::back_inserter(present),
                           [](const ExprPtr& part) { return rel::isNotNull(part); });
    arguments = {rel::when(rel::allOf(present), rel::row(arguments))};
  }
  const std::optional<Result> result = resultOf(kAggregates, name);
  if (!result) {
    throw base::Error(sqlstate::kWrongObjectType, "aggregate " + name + " needs WITHIN GROUP (ORDER BY ...)");
  }
  const Type type = aggregateType(*result, arguments);
  return rel::aggregate("pg_catalog." + name, std::move(arguments), type, distinct);
}

ExprPtr callOrderedAggregate(const std::string& name, Exprs arguments, const ExprPtr& order) {
  const std::optional<Result> result = resultOf(kOrderedAggregates, name);
  if (!result) {
    throw refusal(name + " with WITHIN GROUP");
  }
  std::ranges::for_each(arguments, checkFraction);
  return rel::withinGroup(rel::aggregate("pg_catalog." + name, std::move(arguments), aggregateType(*result, {order})),
                          order);
}

void checkFunction(const std::string& name) {
  if (!resultOf(kFunctions, name)) {
    std::vector<std::string> known = metricFunctionNames();
    known.insert(known.end(), {"median", "percentile", "per", "has"});
    addNames(kAggregates, known);
    addNames(kOrderedAggregates, known);
    addNames(kFunctions, known);
    throw refusal("function " + name).withHint(text::suggestion(name, known));
  }
}

ExprPtr callFunction(const std::string& name, Exprs arguments) {
  checkFunction(name);
  // The server rounds only a numeric to a number of places, and a median or a square root is none.
  if ((name == "round" || name == "trunc") && arguments.size() == 2 && arguments[0]->type.isNumber()) {
    arguments[0] = rel::keptCast(arguments[0], TypeKind::Numeric);
  }
  const TypeKind last = arguments.empty() ? TypeKind::Other : arguments.back()->type.kind;
  const bool instant = name == "to_timestamp" || (name == "timezone" && last == TypeKind::Timestamp) ||
                       (name == "date_trunc" && (last == TypeKind::TimestampTz || arguments.size() == 3));
  const Type type = instant ? TypeKind::TimestampTz : typeOf(*resultOf(kFunctions, name), arguments);
  const bool strict = !name.starts_with("concat") && !name.starts_with("num_") && name != "array_to_string";
  return rel::function("pg_catalog." + name, std::move(arguments), type,
                       {.nulls = strict ? rel::Nulls::Strict : rel::Nulls::Unknown});
}

ExprPtr applyOperator(const std::string& name, ExprPtr left, ExprPtr right) {
  if (name.find('|') == std::string::npos && kComparisons.find("|" + name + "|") != std::string_view::npos) {
    return comparison(name, std::move(left), std::move(right));
  }
  if (kOtherOperators.find(" " + name + " ") == std::string_view::npos) {
    throw refusal("operator " + name);
  }
  if (name == "/" && arithmeticType(name, left, right).isInteger()) {
    left = rel::cast(std::move(left), TypeKind::Numeric);
  }
  const Type type = arithmeticType(name, left, right);
  if (name == "/" || name == "%") {
    right = nullIfZero(std::move(right));
  }
  return rel::binary(std::move(left), name, std::move(right), type,
                     {.nulls = name == "||" ? rel::Nulls::Unknown : rel::Nulls::Strict});
}

ExprPtr applyPrefix(const std::string& name, ExprPtr operand) {
  if (name != "-" && name != "+") {
    throw refusal("prefix operator " + name);
  }
  return rel::prefix(name, std::move(operand));
}

ExprPtr castToNamed(ExprPtr operand, const std::string& typeName, const std::string& modifiers) {
  const std::size_t brackets = std::min(typeName.find("[]"), typeName.size());
  const TypeKind kind = schema::typeKindNamed(typeName.substr(0, brackets));
  if (kind == TypeKind::Other) {
    throw refusal("a cast to type " + typeName);
  }
  if (brackets < typeName.size()) {
    return rel::keptCast(std::move(operand), spelledType(typeName.substr(0, brackets) + modifiers + "[]"));
  }
  if (modifiers.empty()) {
    return rel::keptCast(std::move(operand), kind);
  }
  return rel::fragment({"", "::" + typeName + modifiers}, {std::move(operand)}, kind);
}

ExprPtr groupable(const ExprPtr& value) {
  constexpr std::string_view kWithoutEquality = " json xml jsonpath point line lseg box path polygon circle ";
  const std::string name = value->type.kind == TypeKind::Other ? value->type.sqlName() : "other";
  const std::string bare = name.substr(name.starts_with("pg_catalog.") ? name.find('.') + 1 : 0);
  if (kWithoutEquality.find(" " + bare.substr(0, bare.find('[')) + " ") == std::string_view::npos) {
    return value;
  }
  return rel::keptCast(value, bare == "json" ? TypeKind::Jsonb : TypeKind::Text);
}

ExprPtr arrayOf(Exprs elements) {
  std::vector<std::string> pieces(std::max<std::size_t>(elements.size(), 1), ", ");
  pieces.front() = "ARRAY[";
  (elements.empty() ? pieces.back() : pieces.emplace_back()) = elements.empty() ? "'{}'" : "]";
  const schema::TypeDetail detail{.sqlName = commonType(elements).sqlName() + "[]"};
  return rel::fragment(pieces, std::move(elements),
                       {TypeKind::Other, std::make_shared<const schema::TypeDetail>(detail)});
}

void makeAlike(Exprs& values) {
  const Type common = commonType(values);
  // The first value gives its type to a CASE or a COALESCE.
  const auto first = std::ranges::find_if_not(values, isUntyped);
  if (first != values.end() && ((*first)->type.isInteger() || isTime(common)) && widens((*first)->type, common)) {
    *first = rel::cast(*first, common.kind);
  }
  for (ExprPtr& value : values) {
    if (rel::isNull(value)) {
      value = rel::null(common);
    } else if (isUntyped(value) && (common.isNumber() || common.kind == TypeKind::Boolean)) {
      value = rel::keptCast(value, common);
    }
  }
}

}  // namespace coa::metric
