#include "metric/grains.h"

#include <algorithm>
#include <array>
#include <sstream>

#include "base/error.h"
#include "metric/limits.h"
#include "sqltext/tokens.h"

namespace coa::metric {
namespace {

struct GrainFacts {
  std::string_view name;
  Span length;
};

constexpr std::array<GrainFacts, 11> kGrains = {{
    {"", {}},
    {"second", {.seconds = 1}},
    {"minute", {.seconds = 60}},
    {"hour", {.seconds = 3600}},
    {"day", {.days = 1}},
    {"week", {.days = 7}},
    {"month", {.months = 1}},
    {"quarter", {.months = 3}},
    {"fiscal_quarter", {.months = 3}},
    {"year", {.months = 12}},
    {"fiscal_year", {.months = 12}},
}};

}  // namespace

std::string Span::text() const {
  std::string out;
  const auto add = [&out](std::int64_t count, const char* unit) {
    if (count != 0) {
      out += (out.empty() ? "" : " ") + std::to_string(count) + " " + unit + (count == 1 ? "" : "s");
    }
  };
  add(months, "month");
  add(days, "day");
  add(seconds / 3600, "hour");
  add(seconds % 3600, "second");
  return out.empty() ? "0" : out;
}

std::optional<Grain> findGrain(const std::string& name) {
  const auto* found = std::ranges::find(kGrains.begin() + 1, kGrains.end(), sqltext::folded(name), &GrainFacts::name);
  return found == kGrains.end() ? std::nullopt : std::optional(static_cast<Grain>(found - kGrains.begin()));
}

Grain grainNamed(const std::string& name) {
  std::string word = sqltext::folded(name);
  if (word.ends_with("ly")) {
    word = word == "daily" ? "day" : word.substr(0, word.size() - 2);
  }
  if (const std::optional<Grain> grain = findGrain(word)) {
    return *grain;
  }
  throw base::Error(sqlstate::kInvalidParameterValue, "unknown time grain \"" + name + "\"")
      .withHint(
          "The grains are second, minute, hour, day, week, month, quarter, year, fiscal_quarter and fiscal_year.");
}

std::string_view nameOf(Grain grain) { return kGrains.at(static_cast<std::size_t>(grain)).name; }

Span lengthOf(Grain grain) { return kGrains.at(static_cast<std::size_t>(grain)).length; }

std::optional<Span> findSpan(const std::string& text) {
  std::istringstream words(sqltext::folded(text));
  Span span;
  do {
    std::int64_t count = 0;
    std::string unit;
    words >> count >> unit;
    const std::optional<Grain> grain = findGrain(unit.ends_with('s') ? unit.substr(0, unit.size() - 1) : unit);
    if (!grain || count > limits::kMetricSpanUnits || count < -limits::kMetricSpanUnits) {
      return std::nullopt;
    }
    const Span one = lengthOf(*grain);
    span = {span.months + count * one.months, span.days + count * one.days, span.seconds + count * one.seconds};
  } while (!(words >> std::ws).eof());
  return span;
}

Span spanFrom(const std::string& text) {
  if (const std::optional<Span> span = findSpan(text)) {
    return *span;
  }
  throw base::Error(sqlstate::kInvalidParameterValue, "invalid length of time \"" + text + "\"")
      .withHint("Write a whole number up to " + std::to_string(limits::kMetricSpanUnits) +
                " and a unit from seconds to years, such as '7 days'.");
}

Grain unitOf(Grain grain) { return grain == Grain::Week ? Grain::Day : std::min(grain, Grain::Month); }

Grain unitOf(const Span& span) {
  if (span.seconds != 0) {
    return span.seconds % 3600 == 0 ? Grain::Hour : (span.seconds % 60 == 0 ? Grain::Minute : Grain::Second);
  }
  return span.days != 0 ? Grain::Day : Grain::Month;
}

}  // namespace coa::metric
