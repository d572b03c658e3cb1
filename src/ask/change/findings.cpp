#include "ask/change/findings.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

namespace coa::ask {
namespace {

constexpr std::size_t kMostStandingOut = 3;
constexpr double kMost = 0.5;
constexpr double kLeastExcess = 0.25;  // Of their share of the change over their share of the whole.
constexpr double kLead = 2;            // Over the next value.
constexpr double kCostOfValue = 0.15;
constexpr double kCostOfOvershoot = 0.1;
constexpr double kAsGood = 0.25;

}  // namespace

bool addsUp(const Split& split, const Split& whole) {
  // Sums of real differ in their last digits with the order of the rows.
  constexpr double kTolerance = 1e-4;
  return std::ranges::equal(split.sums, whole.sums, [](double parts, double total) {
    return std::abs(parts - total) <= kTolerance * std::abs(total);
  });
}

Finding weighSplit(Breakdown breakdown, Split split, const Split& whole) {
  Finding finding{std::move(breakdown), std::move(split)};
  const std::vector<Contribution>& parts = finding.split.largest;
  const double change = whole.largest[0].amount;
  double share = 0;
  double weight = 0;
  for (std::size_t count = 1; count <= kMostStandingOut && count < parts.size(); ++count) {
    const Contribution& part = parts[count - 1];
    share += part.amount / change;
    // A value that is new, or gone, weighs nothing. Where a whole period is empty, all of them are.
    const bool isPeriodEmpty = whole.sums[2] == 0 || whole.sums[3] == 0;
    weight += std::abs(isPeriodEmpty ? part.weights[0] + part.weights[1] : std::min(part.weights[0], part.weights[1]));
    const double excess = std::min(share, 1.0) - weight;
    const double score =
        excess - kCostOfValue * static_cast<double>(count - 1) - kCostOfOvershoot * std::clamp(share - 1, 0.0, 2.0);
    const bool standsOut = share > kMost && excess >= kLeastExcess && part.amount / change > 0 &&
                           part.amount / change >= kLead * parts[count].amount / change;
    if (count == 1 || standsOut) {
      finding.named = standsOut ? count : 0;
      finding.share = share;
      finding.score = score;
    }
    if (standsOut) {
      break;
    }
  }
  return finding;
}

// Of those that are about as good as the best, one lot in 400 says more than one part in 48 or one status in three.
void rankFindings(std::vector<Finding>& findings, const std::function<double(const reader::Table&)>& rowsOf) {
  std::ranges::stable_sort(findings, std::greater<>(),
                           [](const Finding& one) { return std::pair(one.named > 0, one.score); });
  std::map<const Finding*, std::tuple<bool, int, double>> merits;
  for (const Finding& finding : findings) {
    if (finding.named > 0 && finding.score >= findings[0].score - kAsGood) {
      const Splitter& splitter = finding.breakdown.splitter();
      merits[&finding] = {!splitter.isBareKey() && finding.split.largest[0].value, -static_cast<int>(finding.named),
                          splitter.table != nullptr ? rowsOf(*splitter.table) : finding.split.values};
    }
  }
  if (!merits.empty()) {
    const auto best = std::ranges::max_element(merits, {}, [](const auto& entry) { return entry.second; });
    const auto chosen = findings.begin() + (best->first - findings.data());
    std::rotate(findings.begin(), chosen, chosen + 1);
  }
}

}  // namespace coa::ask
