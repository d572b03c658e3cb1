#include "scan/weigh_join.h"

#include <algorithm>
#include <cmath>

#include "scan/chance.h"
#include "scan/limits.h"
#include "scan/profile.h"
#include "scan/steps.h"

namespace coa::scan {
namespace {

// None unless it has them all.
std::optional<Sample> sampleOfColumns(Table& table, const ColumnIndexes& columns, RowSource& source) {
  Table narrowed = table;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    narrowed.columns[i].readable = std::ranges::count(columns, i) > 0;
  }
  Sample sample = Sampler(limits::kSampleRows, source).take(narrowed);
  narrowed.columns = std::move(table.columns);
  table = std::move(narrowed);
  return table.sampled ? std::optional(std::move(sample)) : std::nullopt;
}

}  // namespace

std::optional<Weight> weighJoin(Table& child, const ColumnIndexes& columns, Table& parent,
                                const ColumnIndexes& parentColumns, RowSource& source) {
  const std::optional<Sample> ownRows = sampleOfColumns(child, columns, source);
  const std::optional<Sample> parentRows = ownRows ? sampleOfColumns(parent, parentColumns, source) : std::nullopt;
  const std::optional<Overlap> overlap = parentRows && isSearchable(parent, parentColumns)
                                             ? probeJoin(child, columns, parent, parentColumns, source)
                                             : std::nullopt;
  if (!overlap) {
    return std::nullopt;
  }
  const bool declared = std::ranges::any_of(
      parent.keys, [&](const Key& key) { return std::ranges::is_permutation(key.columns, parentColumns); });
  Weight weight{*overlap, 0, overlap->inWords(parent)};
  if (!declared && !isUniqueTogether(*parentRows, parentColumns)) {
    weight.evidence += ", where they are not a key";
  } else if (overlap->share() >= 0.9) {
    const Profile own = profileOf(child.columns[columns[0]].family, (*ownRows)[columns[0]]);
    const Profile key = profileOf(parent.columns[parentColumns[0]].family, (*parentRows)[parentColumns[0]]);
    const bool byChance = columns.size() == 1 && oddsAgainstChance(own, parent, key).total() < kEvenOdds;
    weight.confidence = byChance ? 0.5 : std::floor(90 * overlap->share()) / 100;
    weight.evidence += byChance ? ", as such values may be by chance" : "";
  }
  return weight;
}

}  // namespace coa::scan
