#include "scan/chance.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace coa::scan {
namespace {

constexpr double kMostLogOdds = 20;

// A column that is no join ends at each order of magnitude about as often as at any other, over some eight of them.
constexpr double kMagnitudes = 8;

bool endsAtUsualBound(const Profile& profile) {
  constexpr std::array kBounds = {15, 20, 23, 24, 25, 28, 30, 31, 50, 52, 53, 59, 60, 99, 100};
  const bool full = static_cast<double>(profile.distinct) >= 0.9 * profile.span();
  return full && std::ranges::count(kBounds, profile.highest) > 0 && (profile.highest != 59 || profile.lowest == 0);
}

// Most joins draw evenly from their key, and so reach both of its ends. Some use only a part of it.
double oddsOfRange(const Profile& child, const Table& parent, const Profile& key) {
  const double slack = parent.whole ? 0 : key.span() / 10;
  if (child.lowest < key.lowest - slack || child.highest > key.highest + slack) {
    return 0;
  }

  const double step = std::max(1.0, parent.whole ? key.span() / parent.estimatedRows : key.span() / 50);
  const double reach = std::min(1.0, (child.span() + (parent.whole ? 0 : step)) / key.span());
  const auto chanceOfReach = [&](std::size_t draws) {
    return std::pow(reach, draws) - std::pow(std::max(0.0, reach - step / key.span()), draws);
  };
  // The rows at the ends may be rarer than the rest.
  const double evenly =
      0.7 * chanceOfReach(std::min(child.values, 4 * child.distinct)) + 0.3 * chanceOfReach(child.distinct / 3 + 1);
  const double odds = (0.7 * evenly / step + 0.3 / key.span()) * child.span() * kMagnitudes;
  const double offset = key.lowest > 10 ? 1 + std::min(100.0, 10 * key.lowest / key.span()) : 1;
  return odds * offset / (endsAtUsualBound(child) ? kMagnitudes : 1);
}

}  // namespace

bool isSmallRange(const Profile& profile) { return profile.integers && profile.highest <= 12; }

Odds oddsAgainstChance(const Profile& child, const Table& parent, const Profile& key) {
  const auto distinct = static_cast<double>(child.distinct);
  if (!child.integers || !key.integers) {
    const double perValue = child.meanLength >= 5 ? 3 : child.meanLength >= 2 ? 2 : 1;
    return {.ofValues = std::exp(std::min(kMostLogOdds, perValue * distinct))};
  }
  // The key is at least as dense as the column within the column's range, and at most all of it lies there.
  const double density = std::min(1.0, std::max(parent.estimatedRows, distinct) / child.span());
  const double gaps = density < 0.8 ? -std::log(density) * (distinct - 1) / 2 : 0;
  const Odds odds{std::exp(std::min(kMostLogOdds, gaps)), oddsOfRange(child, parent, key)};
  return isSmallRange(child) ? Odds{.ofRange = std::min(odds.ofRange, kMagnitudes)} : odds;
}

}  // namespace coa::scan
