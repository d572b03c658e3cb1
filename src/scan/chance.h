#pragma once

#include "scan/survey.h"

namespace coa::scan {

// Given that a key holds a column's values: how much likelier that is for a join than by chance.
struct Odds {
  double ofValues = 1;  // That these very values are there, where others are not.
  double ofRange = 1;   // That whole numbers end where the key's do.

  double total() const { return ofValues * ofRange; }
};

// The odds at which a join with no name to go by is as likely as not.
inline constexpr double kEvenOdds = 30;

Odds oddsAgainstChance(const Profile& child, const Table& parent, const Profile& key);

// Whole numbers that counts, ratings and parts of dates share with any key that starts at 1.
bool isSmallRange(const Profile& profile);

}  // namespace coa::scan
