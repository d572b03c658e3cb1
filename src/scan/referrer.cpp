#include "scan/referrer.h"

#include <algorithm>

namespace coa::scan {

bool Referrer::isOwnKey() const {
  return std::ranges::any_of(table().keys, [&](const Key& key) {
    return key.columns == ColumnIndexes{column_} && key.confidence >= kHighConfidence;
  });
}

std::optional<Overlap> Referrer::overlapOf(const Join& join, const Parent& parent) {
  const Table& target = tableOf(parent);
  const auto hasAny = [&](std::size_t part) { return hasValues(table().columns[part]); };
  if (!std::ranges::all_of(join.columns, hasAny) || !leadOf(parent).profile) {
    return std::nullopt;
  }
  const Profile& key = *leadOf(parent).profile;
  if (target.whole && join.columns.size() == 1 && column().family != Family::Time && !key.repeats()) {
    const std::vector<std::uint32_t>& values = column().profile->hashes;
    const std::size_t tried = std::min(values.size(), limits::kProbedValues);
    const auto isThere = [&](std::uint32_t hash) { return std::ranges::binary_search(key.hashes, hash); };
    return Overlap{tried, static_cast<std::size_t>(std::count_if(
                              values.begin(), values.begin() + static_cast<std::ptrdiff_t>(tried), isThere))};
  }
  if (!isSearchable(target, join.parentColumns) || ++probes_ > limits::kProbesPerColumn) {
    return std::nullopt;
  }
  const std::optional<Overlap> overlap = probeJoin(table(), join.columns, target, join.parentColumns, source_);
  return overlap && overlap->values > 0 ? overlap : std::nullopt;
}

Odds Referrer::oddsOf(const Parent& parent) const {
  return hasValues(leadOf(parent)) ? oddsAgainstChance(*column().profile, tableOf(parent), *leadOf(parent).profile)
                                   : Odds();
}

}  // namespace coa::scan
