#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace coa::metric {

// Finest first. Instant is no grain at all.
enum class Grain : std::uint8_t {
  Instant,
  Second,
  Minute,
  Hour,
  Day,
  Week,
  Month,
  Quarter,
  FiscalQuarter,
  Year,
  FiscalYear
};

// A length of time, kept apart as SQL's intervals are.
struct Span {
  std::int64_t months = 0;
  std::int64_t days = 0;
  std::int64_t seconds = 0;

  bool isPositive() const { return months >= 0 && days >= 0 && seconds >= 0 && months + days + seconds > 0; }
  std::string text() const;
  bool operator==(const Span&) const = default;
};

std::optional<Grain> findGrain(const std::string& name);
// The same, but an error that lists the grains in place of none.
Grain grainNamed(const std::string& name);
std::string_view nameOf(Grain grain);
Span lengthOf(Grain grain);

// Reads "7 days" or "1 year 6 months".
std::optional<Span> findSpan(const std::string& text);
// The same, but an error in place of none.
Span spanFrom(const std::string& text);

// Units are the grains up to a day, and the month: each is made of whole ones of the next finer. These give the
// coarsest of which a grain or a span is made.
Grain unitOf(Grain grain);
Grain unitOf(const Span& span);

}  // namespace coa::metric
