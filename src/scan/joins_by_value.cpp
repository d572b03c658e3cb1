// Where a column's name points nowhere, its values alone must beat chance.

#include <algorithm>

#include "scan/referrer.h"
#include "scan/roles.h"
#include "scan/word_lists.h"

namespace coa::scan {
namespace {

// The odds against chance at which the column is as likely a join as not. None if its name rules one out.
std::optional<double> evenOddsWithoutName(const Referrer& child) {
  const Profile& profile = *child.column().profile;
  const bool counter =
      profile.integers && !profile.repeats() && static_cast<double>(profile.distinct) > 0.5 * profile.span();
  if (profile.hashes.empty() || profile.distinct < 2 || counter || isSmallRange(profile) ||
      (profile.integers && child.isOwnKey())) {
    return std::nullopt;
  }
  const bool inKey = std::ranges::any_of(child.table().keys, [&](const Key& key) {
    return key.primary && key.columns.size() > 1 && std::ranges::count(key.columns, child.columnIndex()) > 0;
  });
  const double base = kEvenOdds * (inKey ? 0.3 : profile.repeats() ? 1 : 10);
  if (!child.namesMeanSomething()) {
    return base;
  }
  if (!child.column().reading.known && !namesIdentifier(child.column())) {
    // Where other columns are named as keys, one that is not is seldom a key.
    return profile.looksLikeDates || std::ranges::any_of(child.table().columns, namesIdentifier) ? base * 30 : base;
  }
  if (ownershipOf(child.table(), child.column()) >= Ownership::Bare &&
      (!profile.repeats() || !namesIdentifier(child.column()))) {
    return std::nullopt;
  }
  if (namesIdentifier(child.column()) || mentions(child.column().reading.words, WordList::PersonRole)) {
    const bool namesAnother = std::ranges::any_of(stemOf(child.column()), isKnownWord);
    return base * (namesAnother ? 100 : 10);
  }
  return profile.integers ? std::nullopt : std::optional(base * 100);
}

// Of two keys with the same values, the one with fewer refers to the other.
bool isLargerEnd(const Referrer& child, const Parent& parent) {
  const double rows = child.tableOf(parent).estimatedRows;
  return !child.isOwnKey() || rows > child.table().estimatedRows ||
         (rows == child.table().estimatedRows && parent.table < child.tableIndex());
}

}  // namespace

std::optional<Finding> findByValue(Referrer& child, const ParentIndex& index) {
  const std::optional<double> evenOdds = hasValues(child.column()) ? evenOddsWithoutName(child) : std::nullopt;
  if (!evenOdds) {
    return std::nullopt;
  }
  std::vector<std::pair<Odds, const Parent*>> rivals;
  for (const Candidate& candidate : index.byValue(child.tableIndex(), child.columnIndex())) {
    rivals.emplace_back(child.oddsOf(*candidate.parent), candidate.parent);
  }
  std::ranges::stable_sort(rivals, std::greater(), [](const auto& rival) { return rival.first.total(); });
  double against = *evenOdds;
  std::optional<Finding> best;
  double bestOdds = 0;
  for (const auto& [odds, parent] : rivals) {
    Finding finding{child.joinTo(*parent, {child.columnIndex()})};
    // Any dense key of that range holds the values, so a probe can only confirm the likeliest.
    const bool worthTrying = child.tableOf(*parent).whole || odds.ofValues > 1 || (!best && odds.total() >= *evenOdds);
    const std::optional<Overlap> overlap = worthTrying ? child.overlapOf(finding.join, *parent) : std::nullopt;
    const bool holds = overlap && overlap->share() >= 0.95 && isLargerEnd(child, *parent);
    if (holds && !best) {
      finding.join.evidence =
          "the names do not tell, but " + overlap->inWords(child.tableOf(*parent)) +
          (odds.ofValues >= odds.ofRange ? ", which is unlikely by chance" : ", and both ranges end alike");
      finding.join.matchedShare = overlap->share();
      best = std::move(finding);
      bestOdds = odds.total();
    } else if (holds || (!overlap && odds.ofValues == 1)) {
      against += odds.total();
    }
  }
  if (!best || bestOdds < against) {
    return std::nullopt;
  }
  const bool isDescriptive = child.namesMeanSomething() && child.column().reading.known &&
                             !namesIdentifier(child.column()) &&
                             !mentions(child.column().reading.words, WordList::PersonRole);
  best->rank = best->join.confidence = std::min(bestOdds / (bestOdds + against), isDescriptive ? kInDoubt : 0.9);
  return best;
}

}  // namespace coa::scan
