#include "scan/parents.h"

#include <algorithm>
#include <map>

#include "base/cancellation.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/word_lists.h"

namespace coa::scan {
namespace {

// The shelves of the index, by what a parent is filed under.
constexpr char kTableName = 'T';
constexpr char kOwnKeyName = 'K';
constexpr char kOtherKeyName = 'k';
constexpr char kPartKeyName = 'C';
constexpr char kTableEnd = 'E';
constexpr char kTableStart = 'S';
constexpr char kInitials = 'I';
constexpr char kStaff = 'P';
constexpr char kTableId = 'N';
constexpr char kValuePattern = 'V';

Parent parentOf(const Table& table, std::size_t tableIndex, std::size_t keyIndex) {
  const ColumnIndexes& columns = table.keys[keyIndex].columns;
  Parent parent{tableIndex, keyIndex, columns.back(), Ownership::None};
  for (const std::size_t column : columns) {
    const Ownership ownership = ownershipOf(table, table.columns[column]);
    if (ownership >= parent.ownership) {
      parent.lead = column;
      parent.ownership = ownership;
    }
  }
  return parent;
}

// Every way to drop the start of a name. A word that could not be split may be several.
std::vector<std::string> endingsOf(const Words& stem) {
  constexpr std::size_t kShortestHiddenWord = 4;
  std::vector<std::string> endings;
  for (std::size_t i = 0; i < stem.size(); ++i) {
    const std::string rest = glued(stem, i);
    if (i > 0) {
      endings.push_back(rest);
    }
    for (std::size_t skip = 2; !isKnownWord(stem[i]) && skip + kShortestHiddenWord <= stem[i].size(); ++skip) {
      endings.push_back(rest.substr(skip));
    }
  }
  // As in team_1_id.
  if (stem.size() > 1 && stem.back().find_first_not_of("0123456789") == std::string::npos && stem[0].size() > 2) {
    endings.push_back(glued(stem, 0, stem.size() - 1));
  }
  return endings;
}

// Such as "items" or "number of orders".
bool namesCount(const Column& column) {
  const Words& words = column.reading.words;
  return column.family == Family::Number && !namesIdentifier(column) &&
         (stemOf(column).back() != words.back() || words[0] == "number" || mentions(words, WordList::Measure) ||
          (words.size() > 1 && isListed(words[0], WordList::Additive)));
}

}  // namespace

bool areComparable(const Column& left, const Column& right) {
  const bool eitherIsEnum = left.kind == schema::TypeKind::Enum || right.kind == schema::TypeKind::Enum;
  if (eitherIsEnum || left.family == Family::Time) {
    return left.baseType == right.baseType;
  }
  return left.family == right.family && left.family != Family::Opaque && left.family != Family::Boolean;
}

ParentIndex::ParentIndex(const Survey& survey) : survey_(survey) {
  for (std::size_t table = 0; table < survey.tables.size(); ++table) {
    base::checkpoint();
    for (std::size_t key = 0; key < survey.tables[table].keys.size(); ++key) {
      parents_.push_back(parentOf(survey.tables[table], table, key));
    }
  }
  for (const Parent& parent : parents_) {
    base::checkpoint();
    addNames(parent);
    addValues(parent);
  }
  std::ranges::sort(byHighest_);
  std::ranges::sort(byHash_);
}

void ParentIndex::addNames(const Parent& parent) {
  const Table& table = survey_.tables[parent.table];
  const Words stem = stemOf(table);
  const std::string keyName = glued(stemOf(leadOf(parent)));
  const bool composite = table.keys[parent.key].columns.size() > 1;
  if (!keyName.empty()) {
    file(composite ? kPartKeyName : parent.ownership == Ownership::None ? kOtherKeyName : kOwnKeyName, keyName, parent);
  }
  if (composite && parent.ownership == Ownership::None) {
    return;
  }
  file(kTableName, glued(stem), parent);
  file(kTableName, glued(table.reading.words), parent);
  file(kTableId, std::to_string(parent.table), parent);
  file(kInitials, stem[0].substr(0, 1), parent);
  for (std::size_t i = 1; i < stem.size(); ++i) {
    file(kTableEnd, glued(stem, i), parent);
    file(kTableStart, glued(stem, 0, i), parent);
  }
  if (isListed(stem.back(), WordList::Staff)) {
    file(kStaff, "", parent);
  }
}

void ParentIndex::addValues(const Parent& parent) {
  const Table& table = survey_.tables[parent.table];
  const Column& lead = leadOf(parent);
  if (table.keys[parent.key].columns.size() > 1 || table.isView || !hasValues(lead) || lead.profile->hashes.empty()) {
    return;
  }
  if (lead.profile->integers) {
    byHighest_.emplace_back(lead.profile->highest, &parent);
    return;
  }
  for (const std::uint32_t hash : lead.profile->hashes) {
    byHash_.emplace_back(hash, &parent - parents_.data());
  }
  if (!table.whole && !lead.profile->pattern.empty()) {
    file(kValuePattern, lead.profile->pattern, parent);
  }
}

void ParentIndex::file(char shelf, const std::string& name, const Parent& parent) {
  const std::string anywhere = shelf + name;
  for (const std::string& key : {anywhere, anywhere + '\0' + survey_.tables[parent.table].name.schema}) {
    Bucket& bucket = shelves_[key];
    if (bucket.empty() || bucket.back() != &parent) {
      bucket.push_back(&parent);
    }
  }
}

const ParentIndex::Bucket& ParentIndex::find(char shelf, const std::string& name, const std::string& schema) const {
  static const Bucket kNone;
  auto found = shelves_.find(shelf + name + '\0' + schema);
  found = found == shelves_.end() ? shelves_.find(shelf + name) : found;
  return found == shelves_.end() || found->second.size() > limits::kParentsByName ? kNone : found->second;
}

void ParentIndex::keepComparable(std::vector<Candidate>& candidates, std::size_t table, std::size_t column) const {
  const Table& child = survey_.tables[table];
  std::ranges::sort(candidates, [](const Candidate& a, const Candidate& b) {
    return a.parent != b.parent ? a.parent < b.parent : a.match > b.match;
  });
  const auto repeats = std::ranges::unique(candidates, {}, &Candidate::parent);
  candidates.erase(repeats.begin(), repeats.end());
  std::erase_if(candidates, [&](const Candidate& candidate) {
    const Parent& parent = *candidate.parent;
    const bool rejected = std::ranges::any_of(child.rejectedJoins, [&](const Join& join) {
      return join.parent == parent.table && std::ranges::count(join.columns, column) > 0 &&
             std::ranges::count(join.parentColumns, parent.lead) > 0;
    });
    return rejected || (parent.table == table && parent.lead == column) ||
           !areComparable(child.columns[column], leadOf(parent));
  });
}

std::size_t ParentIndex::add(Search& search, char shelf, const std::string& name, NameMatch match) const {
  const Bucket& bucket = find(shelf, name, search.table.name.schema);
  for (const Parent* parent : bucket) {
    search.found.push_back({parent, match});
  }
  return bucket.size();
}

void ParentIndex::addLookalikes(Search& search) const {
  const std::string name = glued(search.stem);
  for (const Parent* parent : find(kOtherKeyName, name, search.table.name.schema)) {
    const bool telling =
        !survey_.tables[parent->table].keys[parent->key].inferred && (search.stem.size() > 1 || !search.isCommon);
    const NameMatch match = telling ? NameMatch::SameKey : NameMatch::Part;
    search.found.push_back({parent, search.isIdentifier ? match : NameMatch::Loose});
  }
  add(search, kTableEnd, name, search.isCommon ? NameMatch::Loose : NameMatch::Part);
  add(search, kTableStart, name, NameMatch::Loose);
  const bool isAbbreviation = search.isIdentifier && !isKnownWord(name);
  for (const Parent* parent : find(kInitials, name.substr(0, 1), search.table.name.schema)) {
    const std::string whole = glued(stemOf(survey_.tables[parent->table]));
    const bool alike =
        isAbbreviation ? abbreviates(name, whole) : search.stem[0].size() > 3 && whole.starts_with(search.stem[0]);
    if (name.size() > 2 && alike) {
      search.found.push_back({parent, NameMatch::Loose});
    }
  }
}

std::vector<Candidate> ParentIndex::byName(std::size_t table, std::size_t column) const {
  const Table& child = survey_.tables[table];
  const Column& own = child.columns[column];
  const Words stem = stemOf(own);
  if (stem.empty() || namesCount(own)) {
    return {};
  }
  const std::string name = glued(stem);
  Search search{.table = child,
                .stem = stem,
                .isIdentifier = namesIdentifier(own),
                .isCommon = isListed(stem.back(), WordList::Category) || isListed(stem.back(), WordList::Naming)};
  if (add(search, kTableName, name, NameMatch::Exact) == 0) {
    addLookalikes(search);
  }
  add(search, kTableName, glued(stemOf(child)) + name, NameMatch::Exact);
  add(search, kOwnKeyName, name, search.isCommon && !search.isIdentifier ? NameMatch::Loose : NameMatch::SameKey);
  add(search, kPartKeyName, name, NameMatch::SameKey);
  const NameMatch byEnding = search.isIdentifier ? NameMatch::Ending : NameMatch::Loose;
  for (const std::string& ending : endingsOf(stem)) {
    if (add(search, kTableName, ending, byEnding) > 0 || add(search, kOwnKeyName, ending, byEnding) > 0) {
      break;
    }
  }
  if (mentions(own.reading.words, WordList::PersonRole)) {
    add(search, kStaff, "", NameMatch::Role);
  }
  if (mentions(stem, WordList::Hierarchy) || mentions(own.reading.words, WordList::Superior)) {
    const bool ofPeople = isListed(stemOf(child).back(), WordList::People);
    const bool plain = mentions(stem, WordList::Hierarchy) ? search.isIdentifier || stem.size() == 1 : ofPeople;
    add(search, kTableId, std::to_string(table), plain ? NameMatch::Role : NameMatch::Loose);
  }
  keepComparable(search.found, table, column);
  return std::move(search.found);
}

ParentIndex::Bucket ParentIndex::withNearestRange(const Profile& profile) const {
  const auto from = [&](double highest) {
    return std::ranges::lower_bound(byHighest_, highest, {}, &std::pair<double, const Parent*>::first);
  };
  const auto start = from(profile.highest);
  const auto most = static_cast<std::ptrdiff_t>(limits::kParentsByValue);
  // A sample of the parent may have missed its highest values.
  const auto first = start - std::min(most, start - from(profile.highest - profile.span() / 10));
  Bucket nearest;
  for (auto entry = first; entry != start + std::min(most, byHighest_.end() - start); ++entry) {
    if (entry >= start || !survey_.tables[entry->second->table].whole) {
      nearest.push_back(entry->second);
    }
  }
  return nearest;
}

ParentIndex::Bucket ParentIndex::withSharedValues(const Profile& profile) const {
  std::map<std::uint32_t, std::size_t> hits;
  for (std::size_t i = 0; i < std::min(profile.hashes.size(), limits::kProbedValues); ++i) {
    const auto holders =
        std::ranges::equal_range(byHash_, profile.hashes[i], {}, &std::pair<std::uint32_t, std::uint32_t>::first);
    for (auto holder = holders.begin(); holders.size() <= limits::kParentsByName && holder != holders.end(); ++holder) {
      ++hits[holder->second];
    }
  }
  std::vector<std::pair<std::uint32_t, std::size_t>> ranked(hits.begin(), hits.end());
  std::ranges::stable_sort(ranked, std::greater(), &std::pair<std::uint32_t, std::size_t>::second);
  Bucket sharing;
  for (std::size_t i = 0; i < std::min(ranked.size(), limits::kParentsByValue); ++i) {
    sharing.push_back(&parents_[ranked[i].first]);
  }
  return sharing;
}

std::vector<Candidate> ParentIndex::byValue(std::size_t table, std::size_t column) const {
  const Table& child = survey_.tables[table];
  const Profile& profile = *child.columns[column].profile;
  std::vector<Candidate> candidates;
  for (const Parent* parent : profile.integers ? withNearestRange(profile) : withSharedValues(profile)) {
    candidates.push_back({parent});
  }
  for (const Parent* parent : find(kValuePattern, profile.pattern, child.name.schema)) {
    candidates.push_back({parent});
  }
  keepComparable(candidates, table, column);
  return candidates;
}

}  // namespace coa::scan
