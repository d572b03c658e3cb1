// A column's name says where to look, and the values bear it out.

#include <algorithm>
#include <array>

#include "scan/referrer.h"
#include "scan/roles.h"
#include "schema/quoting.h"

namespace coa::scan {
namespace {

// By NameMatch: where the values are all there, and where there are none to try.
constexpr std::array kConfidenceWithValues = {0.0, 0.62, 0.83, 0.82, 0.86, 0.89, 0.92};
constexpr std::array kConfidenceWithoutValues = {0.0, 0.0, 0.6, 0.6, 0.8, 0.8, 0.82};

std::string nameEvidence(NameMatch match, const std::string& parent) {
  switch (match) {
    case NameMatch::Exact:
      return "named after " + parent;
    case NameMatch::SameKey:
      return "named as the key of " + parent + " is";
    case NameMatch::Ending:
      return "its name ends in that of " + parent + " or its key";
    case NameMatch::Role:
      return "named for a role that a row of " + parent + " plays";
    default:
      return "its name is like that of " + parent + " or its key";
  }
}

// Rows that were deleted, or a 0 for "none", leave a few values without a parent.
double costOfOrphans(const Overlap& overlap) {
  if (overlap.share() >= 0.98) {
    return 0;
  }
  const bool few = overlap.share() >= 0.9 || (overlap.values - overlap.found == 1 && overlap.values >= 4);
  return few ? 0.08 : overlap.share() >= 0.5 ? 0.15 + (1 - overlap.share()) / 2 : 1;
}

// The best first, since probes are few.
std::vector<Candidate> candidatesByName(const Referrer& child, const ParentIndex& index) {
  std::vector<Candidate> candidates = index.byName(child.tableIndex(), child.columnIndex());
  if (candidates.empty()) {
    return candidates;
  }
  const Ownership ownership = ownershipOf(child.table(), child.column());
  const bool ownKey = child.isOwnKey();
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const Parent& parent = *candidate.parent;
    if (ownership >= Ownership::Bare) {
      // Of two tables with one key, the other must have the better claim to its name.
      const bool repeats =
          child.keyOf(parent).columns.size() == 1 && hasValues(child.column()) && child.column().profile->repeats();
      return parent.table == child.tableIndex() || candidate.match < NameMatch::SameKey ||
             (parent.ownership <= ownership && !repeats);
    }
    return ownKey &&
           (parent.table == child.tableIndex() || candidate.match < NameMatch::Ending ||
            parent.ownership <= ownership || (ownership == Ownership::Loose && candidate.match != NameMatch::Exact));
  });
  std::ranges::stable_sort(candidates, std::greater(), &Candidate::match);
  return candidates;
}

Finding findingOf(const Referrer& child, const Candidate& candidate, ColumnIndexes columns) {
  Finding finding{child.joinTo(*candidate.parent, std::move(columns)), candidate.match};
  finding.join.evidence =
      nameEvidence(candidate.match, schema::quoteIdentifier(child.tableOf(*candidate.parent).name.name));
  return finding;
}

void addRank(const Referrer& child, Finding& finding, const Parent& parent) {
  const Key& key = child.keyOf(parent);
  finding.rank = finding.join.confidence + 0.03 * static_cast<int>(finding.match) + (key.primary ? 0.05 : 0) +
                 (parent.ownership != Ownership::None ? 0.03 : 0) + (key.inferred ? 0 : 0.01) +
                 (isMainTable(child.tableOf(parent)) ? 0.04 : 0) - (child.tableOf(parent).isView ? 0.2 : 0);
}

double confidenceWithoutValues(const Referrer& child, const Candidate& candidate) {
  const Parent& parent = *candidate.parent;
  const bool outOfRange =
      hasValues(child.column()) && child.tableOf(parent).blocks && child.oddsOf(parent).ofRange == 0;
  const bool sure = namesIdentifier(child.column()) && child.keyOf(parent).confidence >= kHighConfidence && !outOfRange;
  return kConfidenceWithoutValues.at(static_cast<std::size_t>(candidate.match)) - (sure ? 0 : 0.2);
}

// A line number that goes up to 3 is in the key of any large table of lines.
bool isPosition(const Referrer& child, const Candidate& candidate) {
  const bool vague = candidate.match == NameMatch::Part ||
                     (child.column().reading.words.back() == "number" && candidate.match == NameMatch::Exact &&
                      child.leadOf(*candidate.parent).reading.words.back() != "number");
  return vague && isSmallRange(*child.column().profile) &&
         child.tableOf(*candidate.parent).estimatedRows > 10 * child.column().profile->highest;
}

std::optional<Finding> weighNamed(Referrer& child, const Candidate& candidate) {
  const Parent& parent = *candidate.parent;
  Finding finding = findingOf(child, candidate, {child.columnIndex()});
  Join& join = finding.join;
  if (const std::optional<Overlap> overlap = child.overlapOf(join, parent)) {
    const double base = kConfidenceWithValues.at(static_cast<std::size_t>(candidate.match));
    // A key that is wholly used tells little alone, but enough beside a name that is like its table's.
    const bool usesAll =
        child.tableOf(parent).whole && overlap->found == child.tableOf(parent).rows && overlap->found > 2;
    const double odds =
        std::max(child.oddsOf(parent).total(), usesAll && child.column().profile->repeats() ? kEvenOdds : 0);
    const double strength = odds / (odds + kEvenOdds);
    if ((candidate.match == NameMatch::Loose && strength < 0.1) || isPosition(child, candidate)) {
      return std::nullopt;
    }
    join.confidence = base + (0.99 - base) * strength - costOfOrphans(*overlap);
    join.evidence += "; " + overlap->inWords(child.tableOf(parent));
    join.matchedShare = overlap->share();
  } else if (child.isOutOfProbes()) {
    return std::nullopt;
  } else {
    join.confidence = confidenceWithoutValues(child, candidate);
    join.evidence +=
        hasValues(child.column()) ? "; its values could not be looked up there" : "; there were no values to try";
  }
  addRank(child, finding, parent);
  return finding;
}

// The other columns of the key must have namesakes in the child.
std::optional<ColumnIndexes> columnsFor(const Referrer& child, const Parent& parent) {
  ColumnIndexes columns;
  for (const std::size_t part : child.keyOf(parent).columns) {
    const Column& wanted = child.tableOf(parent).columns[part];
    const auto found = std::ranges::find_if(child.table().columns, [&](const Column& column) {
      return part == parent.lead ? &column == &child.column()
                                 : &column != &child.column() && column.reading.words == wanted.reading.words &&
                                       areComparable(column, wanted);
    });
    if (found == child.table().columns.end()) {
      return std::nullopt;
    }
    columns.push_back(found - child.table().columns.begin());
  }
  return columns;
}

std::optional<Finding> weighComposite(Referrer& child, const Candidate& candidate) {
  const Parent& parent = *candidate.parent;
  const std::optional<ColumnIndexes> columns = columnsFor(child, parent);
  if (!columns || candidate.match == NameMatch::Loose || child.keyOf(parent).confidence <= kLeastConfidence) {
    return std::nullopt;
  }
  const bool owned = parent.ownership != Ownership::None;
  const bool sameKey = std::ranges::any_of(
      child.table().keys, [&](const Key& key) { return std::ranges::is_permutation(key.columns, *columns); });
  if (sameKey && parent.ownership < Ownership::Bare &&
      child.tableOf(parent).estimatedRows <= child.table().estimatedRows) {
    return std::nullopt;
  }
  Finding finding = findingOf(child, candidate, *columns);
  Join& join = finding.join;
  join.evidence =
      "named as the columns of the key of " + schema::quoteIdentifier(child.tableOf(parent).name.name) + " are";
  if (const std::optional<Overlap> overlap = child.overlapOf(join, parent)) {
    join.confidence = (owned                  ? 0.95
                       : overlap->values >= 5 ? 0.87
                                              : kInDoubt) -
                      costOfOrphans(*overlap) * (owned ? 1 : 2);
    join.evidence += "; " + overlap->inWords(child.tableOf(parent));
    join.matchedShare = overlap->share();
  } else {
    join.confidence = parent.ownership >= Ownership::Bare ? confidenceWithoutValues(child, candidate) : 0;
    join.evidence += "; there were no values to try";
  }
  addRank(child, finding, parent);
  return finding;
}

}  // namespace

std::vector<Finding> findByName(Referrer& child, const ParentIndex& index) {
  std::vector<Finding> findings;
  for (const Candidate& candidate : candidatesByName(child, index)) {
    const bool isComposite = child.keyOf(*candidate.parent).columns.size() > 1;
    std::optional<Finding> finding = isComposite ? weighComposite(child, candidate) : weighNamed(child, candidate);
    if (finding && finding->join.confidence >= kLeastConfidence) {
      findings.push_back(std::move(*finding));
    }
  }
  return findings;
}

}  // namespace coa::scan
