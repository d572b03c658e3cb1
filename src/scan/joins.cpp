// Joins that nothing declares. A name says where to look, and the values bear it out; values alone must beat chance.

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/cancellation.h"
#include "scan/chance.h"
#include "scan/limits.h"
#include "scan/parents.h"
#include "scan/profile.h"
#include "scan/sampling.h"
#include "scan/steps.h"
#include "scan/word_lists.h"
#include "schema/quoting.h"

namespace coa::scan {
namespace {

constexpr double kLeastConfidence = 0.5;
constexpr double kInDoubt = 0.7;

// By NameMatch: where the values are all there, and where there are none to try.
constexpr std::array kConfidenceWithValues = {0.0, 0.62, 0.83, 0.82, 0.86, 0.89, 0.92};
constexpr std::array kConfidenceWithoutValues = {0.0, 0.0, 0.6, 0.6, 0.8, 0.8, 0.82};

struct Finding {
  Join join;
  NameMatch match = NameMatch::None;
  double rank = 0;  // Chooses among the parents of one column.
};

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

class JoinFinder {
 public:
  JoinFinder(Survey& survey, RowSource& source) : survey_(survey), source_(source), index_(survey) {
    for (const Table& table : survey.tables) {
      if (!table.isView) {
        schemasWithTables_.insert(table.name.schema);
      }
    }
  }

  std::vector<Join> joinsFrom(std::size_t table) {
    child_ = &survey_.tables[table];
    table_ = table;
    std::vector<Join> joins;
    for (column_ = 0; column_ < child_->columns.size(); ++column_) {
      base::checkpoint();
      if (mayRefer()) {
        probes_ = 0;
        addJoinsOfColumn(joins);
      }
    }
    for (Join& join : joins) {
      // Its rows are those of other tables, which have the join themselves.
      if (child_->isView && schemasWithTables_.contains(child_->name.schema)) {
        join.confidence = std::min(join.confidence, kInDoubt);
      }
      join.confidence = std::floor(join.confidence * 100 + 1e-6) / 100;
    }
    return joins;
  }

 private:
  const Column& own() const { return child_->columns[column_]; }
  const Table& tableOf(const Parent& parent) const { return survey_.tables[parent.table]; }
  const Key& keyOf(const Parent& parent) const { return tableOf(parent).keys[parent.key]; }
  const Column& leadOf(const Parent& parent) const { return tableOf(parent).columns[parent.lead]; }

  bool mayRefer() const {
    const bool joined = std::ranges::any_of(
        child_->joins, [&](const Join& join) { return std::ranges::count(join.columns, column_) > 0; });
    const bool keyLike = !hasValues(own()) || !own().profile->hashes.empty() || own().family == Family::Time;
    return !joined && keyLike && own().role != ontology::ColumnRole::Flag && !schema::Type(own().kind).isFloat();
  }

  bool isOwnKey() const {
    return std::ranges::any_of(child_->keys, [&](const Key& key) {
      return key.columns == ColumnIndexes{column_} && key.confidence >= kHighConfidence;
    });
  }

  void addJoinsOfColumn(std::vector<Join>& joins) {
    std::vector<Finding> single;
    std::vector<Finding> composite;
    for (const Candidate& candidate : candidatesByName()) {
      const bool isComposite = keyOf(*candidate.parent).columns.size() > 1;
      std::optional<Finding> finding = isComposite ? weighComposite(candidate) : weighNamed(candidate);
      if (finding && finding->join.confidence >= kLeastConfidence) {
        (isComposite ? composite : single).push_back(std::move(*finding));
      }
    }
    const bool named =
        std::ranges::any_of(single, [](const Finding& each) { return each.join.confidence >= kHighConfidence; });
    if (!named && composite.empty()) {
      addNameless(single);
    }
    for (Finding& finding : single) {
      doubtIfTyped(finding);
    }
    addBest(single, joins);
    addBest(composite, joins);
  }

  // The best first, since probes are few.
  std::vector<Candidate> candidatesByName() const {
    std::vector<Candidate> candidates = index_.byName(table_, column_);
    if (candidates.empty()) {
      return candidates;
    }
    const Ownership ownership = ownershipOf(*child_, own());
    const bool ownKey = isOwnKey();
    std::erase_if(candidates, [&](const Candidate& candidate) {
      const Parent& parent = *candidate.parent;
      if (ownership >= Ownership::Bare) {
        // Of two tables with one key, the other must have the better claim to its name.
        const bool repeats = keyOf(parent).columns.size() == 1 && hasValues(own()) && own().profile->repeats();
        return parent.table == table_ || candidate.match < NameMatch::SameKey ||
               (parent.ownership <= ownership && !repeats);
      }
      return ownKey &&
             (parent.table == table_ || candidate.match < NameMatch::Ending || parent.ownership <= ownership ||
              (ownership == Ownership::Loose && candidate.match != NameMatch::Exact));
    });
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::match);
    return candidates;
  }

  // None where the rows cannot tell.
  std::optional<Overlap> overlapOf(const Join& join, const Parent& parent) {
    const Table& table = tableOf(parent);
    const auto hasAny = [&](std::size_t column) { return hasValues(child_->columns[column]); };
    if (!std::ranges::all_of(join.columns, hasAny) || !leadOf(parent).profile) {
      return std::nullopt;
    }
    const Profile& key = *leadOf(parent).profile;
    if (table.whole && join.columns.size() == 1 && own().family != Family::Time && !key.repeats()) {
      const std::vector<std::uint32_t>& values = own().profile->hashes;
      const std::size_t tried = std::min(values.size(), limits::kProbedValues);
      const auto isThere = [&](std::uint32_t hash) { return std::ranges::binary_search(key.hashes, hash); };
      return Overlap{tried, static_cast<std::size_t>(std::count_if(
                                values.begin(), values.begin() + static_cast<std::ptrdiff_t>(tried), isThere))};
    }
    if (!isSearchable(table, join.parentColumns) || ++probes_ > limits::kProbesPerColumn) {
      return std::nullopt;
    }
    const std::optional<Overlap> overlap = probeJoin(*child_, join.columns, table, join.parentColumns, source_);
    return overlap && overlap->values > 0 ? overlap : std::nullopt;
  }

  Odds oddsOf(const Parent& parent) const {
    return hasValues(leadOf(parent)) ? oddsAgainstChance(*own().profile, tableOf(parent), *leadOf(parent).profile)
                                     : Odds();
  }

  Finding findingOf(const Candidate& candidate, ColumnIndexes columns) const {
    const Parent& parent = *candidate.parent;
    return {.join = {.columns = std::move(columns),
                     .parent = parent.table,
                     .parentColumns = keyOf(parent).columns,
                     .inferred = true,
                     .evidence = nameEvidence(candidate.match, schema::quoteIdentifier(tableOf(parent).name.name))},
            .match = candidate.match};
  }

  void addRank(Finding& finding, const Parent& parent) const {
    const Key& key = keyOf(parent);
    finding.rank = finding.join.confidence + 0.03 * static_cast<int>(finding.match) + (key.primary ? 0.05 : 0) +
                   (parent.ownership != Ownership::None ? 0.03 : 0) + (key.inferred ? 0 : 0.01) +
                   (isMainTable(tableOf(parent)) ? 0.04 : 0) - (tableOf(parent).isView ? 0.2 : 0);
  }

  double confidenceWithoutValues(const Candidate& candidate) const {
    const Parent& parent = *candidate.parent;
    const bool outOfRange = hasValues(own()) && tableOf(parent).blocks && oddsOf(parent).ofRange == 0;
    const bool sure = namesIdentifier(own()) && keyOf(parent).confidence >= kHighConfidence && !outOfRange;
    return kConfidenceWithoutValues.at(static_cast<std::size_t>(candidate.match)) - (sure ? 0 : 0.2);
  }

  // A line number that goes up to 3 is in the key of any large table of lines.
  bool isPosition(const Candidate& candidate) const {
    const bool vague = candidate.match == NameMatch::Part ||
                       (own().reading.words.back() == "number" && candidate.match == NameMatch::Exact &&
                        leadOf(*candidate.parent).reading.words.back() != "number");
    return vague && isSmallRange(*own().profile) &&
           tableOf(*candidate.parent).estimatedRows > 10 * own().profile->highest;
  }

  // Beside an owner_type, an owner_id refers to another table from row to row.
  void doubtIfTyped(Finding& finding) const {
    Words wanted = stemOf(own());
    wanted.emplace_back("type");
    const auto type = std::ranges::find_if(child_->columns, [&](const Column& column) {
      return column.reading.words == wanted && hasValues(column) && column.profile->distinct > 1;
    });
    if (finding.match <= NameMatch::Part && wanted.size() > 1 && type != child_->columns.end()) {
      finding.join.confidence = std::min(finding.join.confidence, kInDoubt);
      finding.join.evidence += "; but " + schema::quoteIdentifier(type->name) + " may name another table in some rows";
    }
  }

  std::optional<Finding> weighNamed(const Candidate& candidate) {
    const Parent& parent = *candidate.parent;
    Finding finding = findingOf(candidate, {column_});
    Join& join = finding.join;
    if (const std::optional<Overlap> overlap = overlapOf(join, parent)) {
      const double base = kConfidenceWithValues.at(static_cast<std::size_t>(candidate.match));
      // A key that is wholly used tells little alone, but enough beside a name that is like its table's.
      const bool usesAll = tableOf(parent).whole && overlap->found == tableOf(parent).rows && overlap->found > 2;
      const double odds = std::max(oddsOf(parent).total(), usesAll && own().profile->repeats() ? kEvenOdds : 0);
      const double strength = odds / (odds + kEvenOdds);
      if ((candidate.match == NameMatch::Loose && strength < 0.1) || isPosition(candidate)) {
        return std::nullopt;
      }
      join.confidence = base + (0.99 - base) * strength - costOfOrphans(*overlap);
      join.evidence += "; " + overlap->inWords(tableOf(parent));
      join.matchedShare = overlap->share();
    } else if (probes_ > limits::kProbesPerColumn) {
      return std::nullopt;
    } else {
      join.confidence = confidenceWithoutValues(candidate);
      join.evidence += hasValues(own()) ? "; its values could not be looked up there" : "; there were no values to try";
    }
    addRank(finding, parent);
    return finding;
  }

  // The other columns of the key must have namesakes in the child.
  std::optional<ColumnIndexes> columnsFor(const Parent& parent) const {
    ColumnIndexes columns;
    for (const std::size_t part : keyOf(parent).columns) {
      const Column& wanted = tableOf(parent).columns[part];
      const auto found = std::ranges::find_if(child_->columns, [&](const Column& column) {
        return part == parent.lead
                   ? &column == &own()
                   : &column != &own() && column.reading.words == wanted.reading.words && areComparable(column, wanted);
      });
      if (found == child_->columns.end()) {
        return std::nullopt;
      }
      columns.push_back(found - child_->columns.begin());
    }
    return columns;
  }

  std::optional<Finding> weighComposite(const Candidate& candidate) {
    const Parent& parent = *candidate.parent;
    const std::optional<ColumnIndexes> columns = columnsFor(parent);
    if (!columns || candidate.match == NameMatch::Loose || keyOf(parent).confidence <= kLeastConfidence) {
      return std::nullopt;
    }
    const bool owned = parent.ownership != Ownership::None;
    const bool sameKey = std::ranges::any_of(
        child_->keys, [&](const Key& key) { return std::ranges::is_permutation(key.columns, *columns); });
    if (sameKey && parent.ownership < Ownership::Bare && tableOf(parent).estimatedRows <= child_->estimatedRows) {
      return std::nullopt;
    }
    Finding finding = findingOf(candidate, *columns);
    Join& join = finding.join;
    join.evidence = "named as the columns of the key of " + schema::quoteIdentifier(tableOf(parent).name.name) + " are";
    if (const std::optional<Overlap> overlap = overlapOf(join, parent)) {
      join.confidence = (owned                  ? 0.95
                         : overlap->values >= 5 ? 0.87
                                                : kInDoubt) -
                        costOfOrphans(*overlap) * (owned ? 1 : 2);
      join.evidence += "; " + overlap->inWords(tableOf(parent));
      join.matchedShare = overlap->share();
    } else {
      join.confidence = parent.ownership >= Ownership::Bare ? confidenceWithoutValues(candidate) : 0;
      join.evidence += "; there were no values to try";
    }
    addRank(finding, parent);
    return finding;
  }

  // The odds against chance at which the column is as likely a join as not. None if its name rules one out.
  std::optional<double> evenOddsWithoutName() const {
    const Profile& profile = *own().profile;
    const bool counter =
        profile.integers && !profile.repeats() && static_cast<double>(profile.distinct) > 0.5 * profile.span();
    if (profile.hashes.empty() || profile.distinct < 2 || counter || isSmallRange(profile) ||
        (profile.integers && isOwnKey())) {
      return std::nullopt;
    }
    const bool inKey = std::ranges::any_of(child_->keys, [&](const Key& key) {
      return key.primary && key.columns.size() > 1 && std::ranges::count(key.columns, column_) > 0;
    });
    const double base = kEvenOdds * (inKey ? 0.3 : profile.repeats() ? 1 : 10);
    if (!survey_.namesMeanSomething) {
      return base;
    }
    if (!own().reading.known && !namesIdentifier(own())) {
      // Where other columns are named as keys, one that is not is seldom a key.
      return profile.looksLikeDates || std::ranges::any_of(child_->columns, namesIdentifier) ? base * 30 : base;
    }
    if (ownershipOf(*child_, own()) >= Ownership::Bare && (!profile.repeats() || !namesIdentifier(own()))) {
      return std::nullopt;
    }
    if (namesIdentifier(own()) || mentions(own().reading.words, WordList::PersonRole)) {
      const bool namesAnother = std::ranges::any_of(stemOf(own()), isKnownWord);
      return base * (namesAnother ? 100 : 10);
    }
    return profile.integers ? std::nullopt : std::optional(base * 100);
  }

  void addNameless(std::vector<Finding>& findings) {
    const std::optional<double> evenOdds = hasValues(own()) ? evenOddsWithoutName() : std::nullopt;
    if (!evenOdds) {
      return;
    }
    std::vector<std::pair<Odds, const Parent*>> rivals;
    for (const Candidate& candidate : index_.byValue(table_, column_)) {
      rivals.emplace_back(oddsOf(*candidate.parent), candidate.parent);
    }
    std::ranges::stable_sort(rivals, std::greater(), [](const auto& rival) { return rival.first.total(); });
    double against = *evenOdds;
    std::optional<Finding> best;
    double bestOdds = 0;
    for (const auto& [odds, parent] : rivals) {
      Finding finding = findingOf({parent}, {column_});
      // Any dense key of that range holds the values, so a probe can only confirm the likeliest.
      const bool worthTrying = tableOf(*parent).whole || odds.ofValues > 1 || (!best && odds.total() >= *evenOdds);
      const std::optional<Overlap> overlap = worthTrying ? overlapOf(finding.join, *parent) : std::nullopt;
      const bool holds = overlap && overlap->share() >= 0.95 && isLargerEnd(*parent);
      if (holds && !best) {
        finding.join.evidence =
            "the names do not tell, but " + overlap->inWords(tableOf(*parent)) +
            (odds.ofValues >= odds.ofRange ? ", which is unlikely by chance" : ", and both ranges end alike");
        finding.join.matchedShare = overlap->share();
        best = std::move(finding);
        bestOdds = odds.total();
      } else if (holds || (!overlap && odds.ofValues == 1)) {
        against += odds.total();
      }
    }
    if (best && bestOdds >= against) {
      const bool isDescriptive = survey_.namesMeanSomething && own().reading.known && !namesIdentifier(own()) &&
                                 !mentions(own().reading.words, WordList::PersonRole);
      best->rank = best->join.confidence = std::min(bestOdds / (bestOdds + against), isDescriptive ? kInDoubt : 0.9);
      findings.push_back(std::move(*best));
    }
  }

  // Of two keys with the same values, the one with fewer refers to the other.
  bool isLargerEnd(const Parent& parent) const {
    const double rows = tableOf(parent).estimatedRows;
    return !isOwnKey() || rows > child_->estimatedRows || (rows == child_->estimatedRows && parent.table < table_);
  }

  // Where two tables fit about as well, a steward must choose.
  static void addBest(std::vector<Finding>& findings, std::vector<Join>& joins) {
    std::ranges::stable_sort(findings, std::greater(), &Finding::rank);
    if (findings.empty()) {
      return;
    }
    const auto rival = std::ranges::find_if(
        findings, [&](const Finding& each) { return each.join.parent != findings[0].join.parent; });
    const bool tied =
        rival != findings.end() && rival->match == findings[0].match && findings[0].rank - rival->rank < 0.015;
    joins.push_back(findings[0].join);
    if (tied) {
      joins.push_back(rival->join);
      for (auto join = joins.end() - 2; join != joins.end(); ++join) {
        join->confidence = std::min(join->confidence, kInDoubt);
        join->evidence += "; another table fits as well";
      }
    }
  }

  const Survey& survey_;
  RowSource& source_;
  ParentIndex index_;
  std::set<std::string> schemasWithTables_;
  const Table* child_ = nullptr;
  std::size_t table_ = 0;
  std::size_t column_ = 0;
  std::size_t probes_ = 0;
};

// That other rows refer to a key is evidence for it too.
void supportKey(Table& parent, const Join& join, const Table& child) {
  const auto key = std::ranges::find(parent.keys, join.parentColumns, &Key::columns);
  if (key->confidence < kHighConfidence && join.confidence >= kHighConfidence && parent.rows > 0) {
    key->confidence = kHighConfidence;
    key->primary = std::ranges::none_of(parent.keys, &Key::primary);
    key->evidence += "; " + schema::quoteIdentifier(child.name.name) + " refers to it";
  }
}

// In a few rows, another table's key is often unique by chance.
void doubtKey(Table& child, const Join& join) {
  const auto key = std::ranges::find(child.keys, join.columns, &Key::columns);
  if (key != child.keys.end() && key->inferred && join.confidence >= kHighConfidence &&
      child.rows < limits::kTellingRows && ownershipOf(child, child.columns[join.columns[0]]) < Ownership::Bare) {
    key->confidence = std::min(key->confidence, 0.6);
    key->primary = false;
    key->evidence = "unique and never null in " + rowsInWords(child) + ", but it refers to another table";
  }
}

}  // namespace

void inferJoins(Survey& survey, RowSource& source) {
  JoinFinder finder(survey, source);
  std::vector<std::vector<Join>> found;
  for (std::size_t table = 0; table < survey.tables.size(); ++table) {
    survey.report("finding joins", table, survey.tables.size());
    found.push_back(finder.joinsFrom(table));
  }
  survey.report("finding joins", survey.tables.size(), survey.tables.size());
  for (std::size_t table = 0; table < survey.tables.size(); ++table) {
    std::vector<Join>& joins = survey.tables[table].joins;
    for (Join& join : found[table]) {
      supportKey(survey.tables[join.parent], join, survey.tables[table]);
      doubtKey(survey.tables[table], join);
      joins.push_back(std::move(join));
    }
  }
}

}  // namespace coa::scan
