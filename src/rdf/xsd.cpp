#include "rdf/xsd.h"

#include <algorithm>
#include <array>

#include "rdf/vocabulary.h"
#include "rdf/xsd_duration.h"
#include "rdf/xsd_number.h"
#include "rdf/xsd_time.h"

namespace coa::rdf {
namespace {

using schema::TypeKind;

struct XsdType {
  std::string_view name;
  ValueSpace space = ValueSpace::Other;
  std::string_view least;
  std::string_view most;
};

constexpr XsdType kXsdShortType = {"short", ValueSpace::Integer, "-32768", "32767"};
constexpr XsdType kXsdIntType = {"int", ValueSpace::Integer, "-2147483648", "2147483647"};
constexpr XsdType kXsdLongType = {"long", ValueSpace::Integer, "-9223372036854775808", "9223372036854775807"};

constexpr auto kXsdTypes = std::to_array<XsdType>({
    {"string", ValueSpace::String},
    {"integer", ValueSpace::Integer},
    {"decimal", ValueSpace::Decimal},
    {"double", ValueSpace::Double},
    {"date", ValueSpace::Date},
    {"dateTime", ValueSpace::DateTime},
    {"boolean", ValueSpace::Boolean},
    {"float", ValueSpace::Float},
    {"time", ValueSpace::Time},
    {"dateTimeStamp", ValueSpace::DateTime},
    kXsdLongType,
    kXsdIntType,
    kXsdShortType,
    {"byte", ValueSpace::Integer, "-128", "127"},
    {"nonNegativeInteger", ValueSpace::Integer, "0", ""},
    {"positiveInteger", ValueSpace::Integer, "1", ""},
    {"nonPositiveInteger", ValueSpace::Integer, "", "0"},
    {"negativeInteger", ValueSpace::Integer, "", "-1"},
    {"unsignedLong", ValueSpace::Integer, "0", "18446744073709551615"},
    {"unsignedInt", ValueSpace::Integer, "0", "4294967295"},
    {"unsignedShort", ValueSpace::Integer, "0", "65535"},
    {"unsignedByte", ValueSpace::Integer, "0", "255"},
});

XsdType xsdTypeOf(std::string_view datatype) {
  if (!datatype.starts_with(kXsd)) {
    return {.space = datatype == kLangString ? ValueSpace::LangString : ValueSpace::Other};
  }
  const auto* found = std::ranges::find(kXsdTypes, datatype.substr(kXsd.size()), &XsdType::name);
  return found == kXsdTypes.end() ? XsdType{} : *found;
}

std::optional<std::string> booleanInput(std::string_view lexical) {
  if (lexical == "true" || lexical == "1") {
    return "true";
  }
  if (lexical == "false" || lexical == "0") {
    return "false";
  }
  return std::nullopt;
}

bool isCanonicalUuid(std::string_view text) {
  constexpr std::string_view kLayout = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  return std::ranges::equal(text, kLayout, [](char c, char place) {
    return place == '-' ? c == '-' : (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
  });
}

// XSD has no form for the ends of PostgreSQL's calendar, so they keep their SQL spelling.
bool isEndOfCalendar(std::string_view lexical, TypeKind kind) {
  return kind != TypeKind::Time && (lexical == "infinity" || lexical == "-infinity");
}

std::optional<std::string> momentInput(const Moment& moment, TypeKind target) {
  if (target == TypeKind::Date) {
    return dateInput(moment);
  }
  return target == TypeKind::Time ? timeInput(moment) : timestampInput(moment, target == TypeKind::TimestampTz);
}

std::optional<std::string> calendarInput(std::string_view lexical, TypeKind target) {
  if (isEndOfCalendar(lexical, target)) {
    return std::string(lexical);
  }
  const std::optional<Moment> moment = readMoment(lexical);
  return moment ? momentInput(*moment, target) : std::nullopt;
}

bool isCanonicalMoment(std::string_view lexical, TypeKind kind) {
  std::optional<Moment> moment = readMoment(lexical);
  if (!moment || !momentInput(*moment, kind)) {
    return isEndOfCalendar(lexical, kind);
  }
  DateTimeParts& parts = moment->parts;
  parts.zoneMinutes = kind == TypeKind::TimestampTz ? std::optional(0) : std::nullopt;
  if (kind == TypeKind::Date) {
    return lexical == formatDate(parts);
  }
  return lexical == (kind == TypeKind::Time ? formatTime(parts) : formatDateTime(parts));
}

std::optional<std::string> floatingInput(std::string_view lexical, TypeKind target) {
  const std::optional<double> value = readDouble(lexical);
  if (!value || (target == TypeKind::Real && !floatPrintedAs(*value))) {
    return std::nullopt;
  }
  return doubleInput(*value);
}

bool isCanonicalFloating(std::string_view lexical, TypeKind kind) {
  const std::optional<double> value = readDouble(lexical);
  return value && lexical == formatDouble(*value) && (kind == TypeKind::Double || floatPrintedAs(*value));
}

}  // namespace

ValueSpace valueSpaceOf(std::string_view datatype) { return xsdTypeOf(datatype).space; }

bool isValidLexical(std::string_view lexical, std::string_view datatype) {
  const XsdType type = xsdTypeOf(datatype);
  switch (type.space) {
    case ValueSpace::Boolean:
      return booleanInput(lexical).has_value();
    case ValueSpace::Integer: {
      const std::optional<Numeral> numeral = readNumeral(lexical);
      return numeral && isIntegerWithin(*numeral, type.least, type.most);
    }
    case ValueSpace::Decimal: {
      const std::optional<Numeral> numeral = readNumeral(lexical);
      return numeral && !numeral->exponent;
    }
    case ValueSpace::Float:
    case ValueSpace::Double:
      return readDouble(lexical).has_value();
    case ValueSpace::DateTime:
    case ValueSpace::Date:
    case ValueSpace::Time: {
      const std::optional<Moment> moment = readMoment(lexical);
      return moment && moment->space == type.space && (moment->parts.zoneMinutes || type.name != "dateTimeStamp");
    }
    default:
      return true;
  }
}

std::optional<std::string> toSqlInput(std::string_view lexical, TypeKind target) {
  switch (target) {
    case TypeKind::Boolean:
      return booleanInput(lexical);
    case TypeKind::SmallInt:
      return integerInput(lexical, kXsdShortType.least, kXsdShortType.most);
    case TypeKind::Integer:
      return integerInput(lexical, kXsdIntType.least, kXsdIntType.most);
    case TypeKind::BigInt:
      return integerInput(lexical, kXsdLongType.least, kXsdLongType.most);
    case TypeKind::Numeric:
      return numericInput(lexical);
    case TypeKind::Real:
    case TypeKind::Double:
      return floatingInput(lexical, target);
    case TypeKind::Text:
    case TypeKind::Char:
      return lexical.find('\0') == std::string_view::npos ? std::optional<std::string>(lexical) : std::nullopt;
    case TypeKind::Uuid:
      return isCanonicalUuid(lexical) ? std::optional<std::string>(lexical) : std::nullopt;
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
      return calendarInput(lexical, target);
    case TypeKind::Interval:
      return intervalInput(lexical);
    default:
      return std::nullopt;
  }
}

bool isCanonical(std::string_view lexical, TypeKind kind) {
  switch (kind) {
    case TypeKind::Text:
      return true;
    case TypeKind::Char:
      return !lexical.ends_with(' ');
    case TypeKind::Real:
    case TypeKind::Double:
      return isCanonicalFloating(lexical, kind);
    case TypeKind::Date:
    case TypeKind::Time:
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
      return isCanonicalMoment(lexical, kind);
    default:
      return toSqlInput(lexical, kind) == lexical;
  }
}

}  // namespace coa::rdf
