#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "schema/type.h"

// Lexical forms of XSD 1.1, and how they meet SQL types.
namespace coa::rdf {

// Integer covers the derived integer types, and DateTime covers xsd:dateTimeStamp.
enum class ValueSpace : std::uint8_t {
  String,
  LangString,
  Boolean,
  Integer,
  Decimal,
  Float,
  Double,
  DateTime,
  Date,
  Time,
  Other
};

ValueSpace valueSpaceOf(std::string_view datatype);

// Checks the ranges of derived integers too. True for a datatype in ValueSpace::Other.
bool isValidLexical(std::string_view lexical, std::string_view datatype);

// Text for the same value that PostgreSQL's input function accepts under any DateStyle and TimeZone. None when the form
// is invalid or the type cannot hold the value. Times are moved to UTC and rounded to microseconds; a Date ignores its
// zone. A Real holds the numbers that it prints: 9.8, but not 9.80000001.
std::optional<std::string> toSqlInput(std::string_view lexical, schema::TypeKind target);

// Whether this is exactly what coa prints for some value of the type, so that comparing values is comparing terms.
bool isCanonical(std::string_view lexical, schema::TypeKind kind);

// Canonical, with the shortest digits: "9.8E0", "INF", "NaN". Both zeros are "0.0E0".
std::string formatDouble(double value);
std::string formatFloat(float value);

struct DateTimeParts {
  std::int64_t year = 1970;  // 0 is 1 BC.
  int month = 1;
  int day = 1;
  int hour = 0;
  int minute = 0;
  int second = 0;
  int microsecond = 0;
  std::optional<int> zoneMinutes;
};

// The local fields of an xsd:dateTime or xsd:date. 24:00:00 is the start of the next day, and digits past microseconds
// are dropped.
std::optional<DateTimeParts> parseDateTime(std::string_view lexical);

// Canonical, with the zone as Z or +hh:mm when there is one.
std::string formatDate(const DateTimeParts& parts);
std::string formatTime(const DateTimeParts& parts);
std::string formatDateTime(const DateTimeParts& parts);

}  // namespace coa::rdf
