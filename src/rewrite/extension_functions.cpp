// https://ontop-vkg.org/guide/compliance.html#time-functions

#include <algorithm>
#include <array>

#include "rdf/vocabulary.h"
#include "rewrite/calendar.h"
#include "rewrite/functions.h"

namespace coa::rewrite {
namespace {

enum class Extension : std::uint8_t { Between, Field, FractionalField, Truncate };

struct ExtensionFunction {
  std::string_view name;
  Extension kind = Extension::Field;
  const char* unit = "";  // In seconds, or as the server names the field.
};

constexpr std::string_view kOfn = "http://www.ontotext.com/sparql/functions/";
constexpr std::string_view kObdaf = "https://w3id.org/obda/functions#";

constexpr auto kExtensions = std::to_array<ExtensionFunction>({
    {"weeksBetween", Extension::Between, "604800"},
    {"daysBetween", Extension::Between, "86400"},
    {"hoursBetween", Extension::Between, "3600"},
    {"minutesBetween", Extension::Between, "60"},
    {"secondsBetween", Extension::Between, "1"},
    {"millisBetween", Extension::Between, "0.001"},
    {"week-from-dateTime", Extension::Field, "week"},
    {"quarter-from-dateTime", Extension::Field, "quarter"},
    {"decade-from-dateTime", Extension::Field, "decade"},
    {"century-from-dateTime", Extension::Field, "century"},
    {"millennium-from-dateTime", Extension::Field, "millennium"},
    {"millenium-from-dateTime", Extension::Field, "millennium"},
    {"milliseconds-from-dateTime", Extension::FractionalField, "milliseconds"},
    {"microseconds-from-dateTime", Extension::FractionalField, "microseconds"},
    {"dateTrunc", Extension::Truncate},
    {"date-trunc", Extension::Truncate},
});

constexpr auto kGrains = std::to_array<std::string_view>({"microsecond", "microseconds", "millisecond", "milliseconds",
                                                          "second", "minute", "hour", "day", "week", "month", "quarter",
                                                          "year", "decade", "century", "millennium"});

const ExtensionFunction* extensionNamed(std::string_view iri) {
  const auto* found = std::ranges::find_if(kExtensions, [&](const ExtensionFunction& each) {
    const std::string_view prefix = each.kind == Extension::Between ? kOfn : kObdaf;
    return iri.starts_with(prefix) && iri.substr(prefix.size()) == each.name;
  });
  return found != kExtensions.end() ? found : nullptr;
}

ExprPtr extracted(const char* field, const ExprPtr& time) {
  return sql::function("pg_catalog.extract", {sql::textLiteral(field), time}, TypeKind::Numeric,
                       {.nulls = sql::Nulls::Strict});
}

Form wholeUnitsBetween(const Form& start, const Form& end, const char* unit, Constants& constants) {
  const ExprPtr span =
      sql::binary(finiteInstantOf(end, constants), "-", finiteInstantOf(start, constants), TypeKind::Interval);
  return literalForm(
      sql::function("div", {extracted("epoch", span), sql::literal(unit, TypeKind::Numeric)}, TypeKind::Numeric),
      std::string(rdf::kXsd) + "long");
}

std::optional<Form> truncated(const Form& moment, const Form& grain, Constants& constants) {
  if (grain.space() != rdf::ValueSpace::String) {
    return std::nullopt;
  }
  const std::string name = grain.isConstant() ? constants.pin(grain.slot()) : "";
  if (std::ranges::find(kGrains, name) == kGrains.end()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "dateTrunc needs the name of a unit, as a constant")
        .withHint(
            "The units are microsecond, millisecond, second, minute, hour, day, week, month, quarter, year, "
            "decade, century and millennium.");
  }
  const ExprPtr local = localTimeOf(moment, constants);
  const ExprPtr start =
      sql::function("date_trunc", {sql::textLiteral(name), sql::cast(local, TypeKind::Timestamp)}, TypeKind::Timestamp);
  return inZoneOf(moment, sql::cast(start, local->type.kind), constants);
}

}  // namespace

std::optional<std::size_t> arityOfExtension(std::string_view iri) {
  const ExtensionFunction* function = extensionNamed(iri);
  if (function == nullptr) {
    return std::nullopt;
  }
  return function->kind == Extension::Between || function->kind == Extension::Truncate ? 2 : 1;
}

std::optional<Form> applyExtension(std::string_view iri, Arguments arguments, Constants& constants) {
  const ExtensionFunction* function = extensionNamed(iri);
  if (function == nullptr || !arguments[0].isMoment()) {
    return std::nullopt;
  }
  if (function->kind == Extension::Truncate) {
    return truncated(arguments[0], arguments[1], constants);
  }
  if (function->kind == Extension::Between) {
    return arguments[1].isMoment()
               ? std::optional(wholeUnitsBetween(arguments[0], arguments[1], function->unit, constants))
               : std::nullopt;
  }
  return literalForm(extracted(function->unit, sql::cast(localTimeOf(arguments[0], constants), TypeKind::Timestamp)),
                     function->kind == Extension::Field ? rdf::kXsdInteger : rdf::kXsdDecimal);
}

}  // namespace coa::rewrite
