#include "scan/profile.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "base/cancellation.h"
#include "scan/limits.h"
#include "scan/personal_values.h"

namespace coa::scan {
namespace {

struct Tally {
  std::string_view value;
  std::size_t count = 0;
};

// So that 7.00 is the same key as 7.
std::string_view withoutZeroFraction(std::string_view number) {
  const std::size_t point = number.find('.');
  const bool whole =
      point != std::string_view::npos && number.find_first_not_of('0', point + 1) == std::string_view::npos;
  return whole ? number.substr(0, point) : number;
}

// In the order in which they first appear.
std::vector<Tally> tallyValues(const std::vector<Cell>& cells) {
  std::vector<Tally> tallies;
  std::unordered_map<std::string_view, std::size_t> places(cells.size());
  for (const Cell& cell : cells) {
    if (cell) {
      const auto [place, isNew] = places.try_emplace(*cell, tallies.size());
      if (isNew) {
        tallies.push_back({*cell});
      }
      ++tallies[place->second].count;
    }
  }
  return tallies;
}

bool isDateOrZero(double number) {
  if (number < 19000101 || number > 99991231) {
    return number == 0;
  }
  const auto date = static_cast<int>(number);
  return date / 100 % 100 >= 1 && date / 100 % 100 <= 12 && date % 100 >= 1 && date % 100 <= 31;
}

void describeNumbers(const std::vector<Tally>& tallies, Profile& profile) {
  profile.integers = true;
  profile.looksLikeDates = tallies.size() > 2;
  for (const Tally& tally : tallies) {
    double number = NAN;
    std::from_chars(tally.value.data(), tally.value.data() + tally.value.size(), number);
    profile.integers = profile.integers && std::isfinite(number) && number == std::floor(number);
    profile.looksLikeDates = profile.looksLikeDates && profile.integers && isDateOrZero(number);
    if (std::isfinite(number) && (!profile.min || number < profile.lowest)) {
      profile.lowest = number;
      profile.min = tally.value;
    }
    if (std::isfinite(number) && (!profile.max || number > profile.highest)) {
      profile.highest = number;
      profile.max = tally.value;
    }
  }
}

// What stands before the first digit.
std::string_view patternOf(std::string_view value) { return value.substr(0, value.find_first_of("0123456789")); }

void describeText(const std::vector<Tally>& tallies, Profile& profile) {
  const std::string_view first = tallies[0].value;
  const auto all = [&](auto holds) { return std::ranges::all_of(tallies, holds, &Tally::value); };
  if (all([](std::string_view value) { return value.find_first_not_of("0123456789") == std::string_view::npos; })) {
    describeNumbers(tallies, profile);
  }
  if (all([&](std::string_view value) { return patternOf(value) == patternOf(first) && patternOf(value) != value; })) {
    profile.pattern = std::string(patternOf(first)) + '9';
  } else if (all([&](std::string_view value) { return value.size() == first.size(); })) {
    profile.pattern = "length " + std::to_string(first.size());
  }
  std::size_t bytes = 0;
  std::size_t personal = 0;
  for (const Tally& tally : tallies) {
    bytes += tally.value.size();
    personal += looksPersonal(tally.value) ? 1 : 0;
  }
  profile.meanLength = static_cast<double>(bytes) / static_cast<double>(tallies.size());
  // One code in ten passes a card's check digit by chance, but an address in a note is no accident.
  profile.looksPersonal = 4 * personal > tallies.size() || std::ranges::any_of(tallies, [](const Tally& tally) {
                            return tally.value.find('@') != std::string_view::npos && looksPersonal(tally.value);
                          });
}

std::vector<std::uint32_t> hashesOf(Family family, const std::vector<Tally>& tallies, bool all) {
  std::vector<std::uint32_t> hashes;
  hashes.reserve(tallies.size());
  for (const Tally& tally : tallies) {
    hashes.push_back(
        std::hash<std::string_view>()(family == Family::Number ? withoutZeroFraction(tally.value) : tally.value));
  }
  std::ranges::sort(hashes);
  const std::size_t kept = all ? hashes.size() : std::min(hashes.size(), limits::kProbedValues);
  return {hashes.begin(), hashes.begin() + static_cast<std::ptrdiff_t>(kept)};
}

bool mayBeKey(Family family, const Profile& profile) {
  constexpr double kLongestKey = 40;
  return family == Family::Number
             ? profile.integers
             : (family == Family::Text || family == Family::Uuid) && profile.meanLength <= kLongestKey;
}

}  // namespace

Profile profileOf(Family family, const std::vector<Cell>& cells) {
  base::checkpoint();
  Profile profile;
  profile.values = std::ranges::count_if(cells, &Cell::has_value);
  if (family == Family::Opaque || profile.values == 0) {
    return profile;
  }
  std::vector<Tally> tallies = tallyValues(cells);
  profile.distinct = tallies.size();
  if (family == Family::Number) {
    describeNumbers(tallies, profile);
    // Card numbers. One number in ten passes their check by chance.
    const auto passing = std::ranges::count_if(tallies, [&](const Tally& tally) {
      return profile.integers && tally.value.size() > 12 && looksPersonal(tally.value);
    });
    profile.looksPersonal = 4 * passing > 3 * std::ssize(tallies);
  } else if (family != Family::Boolean) {
    const auto [least, most] = std::ranges::minmax(tallies, {}, &Tally::value);
    profile.min = least.value;
    profile.max = most.value;
  }
  if (family == Family::Text || family == Family::Uuid) {
    describeText(tallies, profile);
  }
  if (mayBeKey(family, profile)) {
    profile.hashes = hashesOf(family, tallies, !profile.repeats());
  }
  const bool few = tallies.size() <= limits::kDomainValues;
  const auto end = few ? tallies.end() : tallies.begin() + limits::kExamples;
  std::ranges::partial_sort(tallies, end, [](const Tally& a, const Tally& b) {
    return std::tie(b.count, a.value) < std::tie(a.count, b.value);
  });
  std::for_each(tallies.begin(), end,
                [&](const Tally& tally) { (few ? profile.domain : profile.examples).emplace_back(tally.value); });
  return profile;
}

}  // namespace coa::scan
