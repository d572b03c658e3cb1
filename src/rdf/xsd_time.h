#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "rdf/xsd.h"

// The calendar half of xsd.h.
namespace coa::rdf {

// An xsd:dateTime, xsd:date or xsd:time.
struct Moment {
  DateTimeParts parts;
  ValueSpace space = ValueSpace::DateTime;
  bool roundsUp = false;  // Whether the digits past microseconds come to at least half of one.
};

std::optional<Moment> readMoment(std::string_view lexical);

std::optional<std::string> dateInput(const Moment& moment);
std::optional<std::string> timeInput(const Moment& moment);
std::optional<std::string> timestampInput(const Moment& moment, bool withZone);

}  // namespace coa::rdf
