#include "rdf/xsd_duration.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <limits>

#include "rdf/vocabulary.h"
#include "text/ascii.h"

namespace coa::rdf {
namespace {

// Takes a count and its unit off the front. Anything else stays there, and counts as zero.
std::int64_t takeDurationField(std::string_view& rest, char unit, std::string_view* fraction = nullptr) {
  constexpr std::size_t kMostDigits = 13;
  std::string_view after = rest;
  const std::string_view whole = text::takeDigits(after);
  std::string_view decimals;
  if (fraction != nullptr && after.size() > 1 && after[0] == '.' && text::isAsciiDigit(after[1])) {
    after.remove_prefix(1);
    decimals = text::takeDigits(after);
  }
  if (whole.empty() || whole.size() > kMostDigits || !after.starts_with(unit)) {
    return 0;
  }
  if (fraction != nullptr) {
    *fraction = decimals;
  }
  rest = after.substr(1);
  std::int64_t count = 0;
  std::from_chars(whole.data(), whole.data() + whole.size(), count);
  return count;
}

}  // namespace

bool isDurationType(std::string_view datatype) {
  return datatype == kXsdDuration || datatype == kXsdDayTimeDuration ||
         (datatype.starts_with(kXsd) && datatype.substr(kXsd.size()) == "yearMonthDuration");
}

std::optional<std::string> intervalInput(std::string_view lexical) {
  const std::string sign = lexical.starts_with('-') ? "-" : "+";
  std::string_view rest = lexical.substr(sign == "-" ? 1 : 0);
  if (!rest.starts_with('P') || rest.ends_with('P') || rest.ends_with('T')) {
    return std::nullopt;
  }
  rest.remove_prefix(1);
  std::int64_t months = takeDurationField(rest, 'Y') * 12;
  months += takeDurationField(rest, 'M');
  std::int64_t seconds = takeDurationField(rest, 'D') * 86400;
  std::string_view fraction;
  if (rest.starts_with('T')) {
    rest.remove_prefix(1);
    seconds += takeDurationField(rest, 'H') * 3600;
    seconds += takeDurationField(rest, 'M') * 60;
    seconds += takeDurationField(rest, 'S', &fraction);
  }
  const std::int64_t days = seconds / 86400;
  if (!rest.empty() || std::max(months, days) > std::numeric_limits<std::int32_t>::max()) {
    return std::nullopt;
  }
  return sign + std::to_string(months) + " months " + sign + std::to_string(days) + " days " + sign +
         std::to_string(seconds % 86400) + "." + std::string(fraction.substr(0, 6)) + "0 seconds";
}

}  // namespace coa::rdf
