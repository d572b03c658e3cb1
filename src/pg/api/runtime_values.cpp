// The functions of coa_runtime that convert between SQL values and XSD's lexical forms.

#include <cstdlib>
#include <new>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/types.h"
#include "rdf/xsd.h"
#include "rdf/xsd_number.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/date.h>
#include <utils/datetime.h>
#include <utils/lsyscache.h>
#include <utils/timestamp.h>
}

namespace coa::pg {
namespace {

using schema::TypeKind;

// The type of a polymorphic argument, looked up once per call site.
struct ArgumentType {
  TypeKind kind;
  Oid inputFunction;
  Oid inputArgument;
};

const ArgumentType& argumentType(FunctionCallInfo fcinfo, int index) {
  if (fcinfo->flinfo->fn_extra == nullptr) {
    const Oid id = guarded([&] { return getBaseType(get_fn_expr_argtype(fcinfo->flinfo, index)); });
    ArgumentType type{describeType(id, InvalidOid).kind, InvalidOid, InvalidOid};
    fcinfo->flinfo->fn_extra = guarded([&] {
      getTypeInputInfo(id, &type.inputFunction, &type.inputArgument);
      return new (MemoryContextAlloc(fcinfo->flinfo->fn_mcxt, sizeof(ArgumentType))) ArgumentType(type);
    });
  }
  return *static_cast<ArgumentType*>(fcinfo->flinfo->fn_extra);
}

rdf::DateTimeParts partsOf(int64 days, int64 microseconds) {
  rdf::DateTimeParts parts;
  int year = 0;
  j2date(static_cast<int>(days + POSTGRES_EPOCH_JDATE), &year, &parts.month, &parts.day);
  parts.year = year;
  fsec_t fraction = 0;
  dt2time(microseconds, &parts.hour, &parts.minute, &parts.second, &fraction);
  parts.microsecond = fraction;
  return parts;
}

std::string dateText(DateADT date) {
  if (DATE_NOT_FINITE(date)) {
    return DATE_IS_NOBEGIN(date) ? "-infinity" : "infinity";
  }
  return rdf::formatDate(partsOf(date, 0));
}

std::string timestampText(Timestamp time, bool isUtc) {
  if (TIMESTAMP_NOT_FINITE(time)) {
    return TIMESTAMP_IS_NOBEGIN(time) ? "-infinity" : "infinity";
  }
  const int64 sinceMidnight = (time % USECS_PER_DAY + USECS_PER_DAY) % USECS_PER_DAY;
  rdf::DateTimeParts parts = partsOf((time - sinceMidnight) / USECS_PER_DAY, sinceMidnight);
  parts.zoneMinutes = isUtc ? std::optional(0) : std::nullopt;
  return rdf::formatDateTime(parts);
}

std::string zonedTimeText(const TimeTzADT& time) {
  rdf::DateTimeParts parts = partsOf(0, time.time);
  parts.zoneMinutes = -time.zone / SECS_PER_MINUTE;
  return rdf::formatTime(parts);
}

// XSD has one sign for the whole. An interval whose months and days disagree keeps a sign on each field.
std::string durationText(const Interval& interval) {
#if PG_VERSION_NUM >= 170000
  if (INTERVAL_NOT_FINITE(&interval)) {
    return INTERVAL_IS_NOBEGIN(&interval) ? "-infinity" : "infinity";
  }
#endif
  int64 days = interval.day + interval.time / USECS_PER_DAY;
  int64 time = interval.time % USECS_PER_DAY;
  if (days != 0 && time != 0 && (days > 0) != (time > 0)) {
    time += days > 0 ? USECS_PER_DAY : -USECS_PER_DAY;
    days += days > 0 ? -1 : 1;
  }
  const int64 sign = interval.month <= 0 && days <= 0 && time <= 0 ? -1 : 1;
  const auto field = [sign](int64 count, const char* unit) {
    return count == 0 ? std::string() : std::to_string(count * sign) + unit;
  };
  const std::string date =
      field(interval.month / MONTHS_PER_YEAR, "Y") + field(interval.month % MONTHS_PER_YEAR, "M") + field(days, "D");
  std::string clock = field(time / USECS_PER_HOUR, "H") + field(time % USECS_PER_HOUR / USECS_PER_MINUTE, "M");
  if (const int64 microseconds = time % USECS_PER_MINUTE * sign; microseconds != 0) {
    const std::string seconds = rdf::formatTime(partsOf(0, std::abs(microseconds))).substr(6);
    clock += (microseconds < 0 ? "-" : "") + seconds.substr(seconds[0] == '0' ? 1 : 0) + "S";
  }
  if (date.empty() && clock.empty()) {
    return "PT0S";
  }
  return (sign < 0 ? "-P" : "P") + date + (clock.empty() ? "" : "T" + clock);
}

std::string hexText(std::string_view bytes) {
  constexpr std::string_view kDigits = "0123456789ABCDEF";
  std::string text;
  text.reserve(bytes.size() * 2);
  for (const char byte : bytes) {
    text += {kDigits[static_cast<uint8>(byte) >> 4], kDigits[static_cast<uint8>(byte) & 0xF]};
  }
  return text;
}

std::string lexicalText(Datum value, TypeKind kind) {
  switch (kind) {
    case TypeKind::Real:
      return rdf::formatFloat(DatumGetFloat4(value));
    case TypeKind::Double:
      return rdf::formatDouble(DatumGetFloat8(value));
    case TypeKind::Date:
      return dateText(DatumGetDateADT(value));
    case TypeKind::Time:
      return rdf::formatTime(partsOf(0, DatumGetTimeADT(value)));
    case TypeKind::TimeTz:
      return zonedTimeText(*DatumGetTimeTzADTP(value));
    case TypeKind::Timestamp:
    case TypeKind::TimestampTz:
      return timestampText(DatumGetTimestamp(value), kind == TypeKind::TimestampTz);
    case TypeKind::Interval:
      return durationText(*DatumGetIntervalP(value));
    case TypeKind::Bytea:
      return hexText(textOf(value));
    default:
      throw base::Error(sqlstate::kDatatypeMismatch, "xsd_text takes a float, date, time, interval or bytea");
  }
}

// Of a valid xsd:dateTime, xsd:date or xsd:time: whole days and microseconds, in UTC.
std::pair<int64, int64> instantOf(std::string_view lexical) {
  const bool isTime = lexical.size() > 2 && lexical[2] == ':';
  const rdf::DateTimeParts parts =
      rdf::parseDateTime((isTime ? "2000-01-01T" : "") + std::string(lexical)).value_or(rdf::DateTimeParts{});
  // The calendar repeats every 400 years, which keeps date2j within its range.
  const int64 cycles = parts.year / 400;
  const int64 day = cycles * 146097 + date2j(static_cast<int>(parts.year % 400) + 2000, parts.month, parts.day);
  const int64 minutes = parts.hour * MINS_PER_HOUR + parts.minute - parts.zoneMinutes.value_or(0);
  const int64 time = USECS_PER_DAY + minutes * USECS_PER_MINUTE + parts.second * USECS_PER_SEC + parts.microsecond;
  return {isTime ? 0 : day + time / USECS_PER_DAY, time % USECS_PER_DAY};
}

// The text breaks a tie, so that the order of the rows does not.
bool firstIsEarlier(FunctionCallInfo fcinfo) {
  const std::string_view first = textOf(PG_GETARG_DATUM(0));
  const std::string_view second = textOf(PG_GETARG_DATUM(1));
  return std::pair(instantOf(first), first) < std::pair(instantOf(second), second);
}

}  // namespace

COA_FUNCTION(coa_xsd_text) { return textDatum(lexicalText(PG_GETARG_DATUM(0), argumentType(fcinfo, 0).kind)); }

COA_FUNCTION(coa_xsd_value) {
  const std::optional<std::string_view> lexical = optionalText(fcinfo, 0);
  if (!lexical || !rdf::isValidLexical(*lexical, requiredText(fcinfo, 1, "datatype"))) {
    return nullResult(fcinfo);
  }
  const ArgumentType& type = argumentType(fcinfo, 2);
  // A float is rounded to fit, which the type's own input would refuse at the ends of its range.
  std::optional<std::string> input =
      rdf::toSqlInput(*lexical, type.kind == TypeKind::Real ? TypeKind::Double : type.kind);
  if (!input) {
    return nullResult(fcinfo);
  }
  if (type.kind == TypeKind::Real) {
    return Float4GetDatum(std::strtof(input->c_str(), nullptr));
  }
  return guarded([&] { return OidInputFunctionCall(type.inputFunction, input->data(), type.inputArgument, -1); });
}

COA_FUNCTION(coa_earlier) { return PG_GETARG_DATUM(firstIsEarlier(fcinfo) ? 0 : 1); }

COA_FUNCTION(coa_later) { return PG_GETARG_DATUM(firstIsEarlier(fcinfo) ? 1 : 0); }

// From the canonical form, such as "1.5E2", to the one that XPath casts it to: "150".
COA_FUNCTION(coa_float_string) {
  const std::string_view canonical = textOf(PG_GETARG_DATUM(0));
  const std::optional<rdf::Numeral> numeral = rdf::readNumeral(canonical);
  if (!numeral || !numeral->exponent || *numeral->exponent < -6 || *numeral->exponent >= 6) {
    return PG_GETARG_DATUM(0);
  }
  // Zeros on both sides leave room to move the point.
  std::string digits = "0000000" + std::string(numeral->whole) + std::string(numeral->fraction) + "0000000";
  const std::size_t point = 7 + numeral->whole.size() + *numeral->exponent;
  digits.insert(point, ".");
  digits.erase(digits.find_last_not_of('0') + 1);
  digits.erase(0, std::min(point - 1, digits.find_first_not_of('0')));
  if (digits.ends_with('.')) {
    digits.pop_back();
  }
  return textDatum((numeral->negative ? "-" : "") + digits);
}

// IEEE division, where the server's raises on zero.
COA_FUNCTION(coa_divide) { return Float8GetDatum(PG_GETARG_FLOAT8(0) / PG_GETARG_FLOAT8(1)); }

// TIMEZONE() of a zone such as "Z" or "-05:30".
COA_FUNCTION(coa_zone_duration) {
  const std::optional<rdf::DateTimeParts> parts =
      rdf::parseDateTime("2000-01-01" + std::string(textOf(PG_GETARG_DATUM(0))));
  if (!parts || !parts->zoneMinutes) {
    return nullResult(fcinfo);
  }
  return textDatum(durationText({*parts->zoneMinutes * USECS_PER_MINUTE, 0, 0}));
}

}  // namespace coa::pg
