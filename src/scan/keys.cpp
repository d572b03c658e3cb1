// Keys for the tables that have none. Few rows are unique by chance, so names and places count as well.

#include <algorithm>

#include "base/cancellation.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/stems.h"
#include "scan/steps.h"

namespace coa::scan {
namespace {

using ontology::ColumnRole;

using limits::kTellingRows;

// A client or company number often comes first, and is the same in every row.
std::size_t firstVaryingColumn(const Table& table) {
  const bool constant =
      table.rows > 1 && table.columns.size() > 1 && table.columns[0].profile && table.columns[0].profile->distinct == 1;
  return constant ? 1 : 0;
}

std::optional<Key> keyOfColumn(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  const bool named = namesIdentifier(column);
  const Ownership ownership = ownershipOf(table, column);
  const bool owned =
      named ? ownership != Ownership::None : ownership >= Ownership::Bare && column.family == Family::Number;
  const bool first = index == firstVaryingColumn(table);
  Key key{.columns = {index}, .inferred = true};
  if (table.rows == 0) {
    key.confidence = 0.5;
    key.evidence = "its name is that of the table's key; there were no rows to check";
    return owned && first ? std::optional(key) : std::nullopt;
  }
  const bool isPlain =
      column.family == Family::Number
          ? !namesMeasure(column)
          : !column.reading.known || column.role == ColumnRole::Identifier || column.role == ColumnRole::Category;
  if (!isUniqueInSample(table, column) || column.profile->hashes.empty() ||
      !(owned || ownership >= Ownership::Bare || (first && (isPlain || column.family == Family::Text)) ||
        (named && table.rows >= kTellingRows))) {
    return std::nullopt;
  }
  key.evidence = "unique and never null in " + rowsInWords(table);
  if (owned) {
    key.confidence = (ownership >= Ownership::Bare ? 0.9 : 0.85) + (first ? 0.04 : 0) + (table.whole ? 0.04 : 0);
    key.evidence += ", and named as the table's key";
  } else if (first) {
    // A sample of a large table may well miss the repeats of another table's key.
    const bool telling = isPlain && table.rows >= kTellingRows && (table.whole || !named);
    key.confidence = telling ? kHighConfidence : 0.6;
    key.evidence += ", and the first column";
  } else {
    key.confidence = 0.5;
  }
  return key;
}

ColumnIndexes possibleKeyParts(const Table& table) {
  ColumnIndexes parts;
  for (std::size_t i = 0; i < table.columns.size() && parts.size() < limits::kKeyColumns; ++i) {
    const Column& column = table.columns[i];
    const bool fits = column.profile && column.profile->values == table.rows && column.profile->repeats() &&
                      column.profile->distinct > 1 &&
                      (!column.profile->hashes.empty() || column.family == Family::Time);
    const bool isMeasured = namesMeasure(column) && i > 2;
    if (fits && !isMeasured && column.role != ColumnRole::Flag) {
      parts.push_back(i);
    }
  }
  return parts;
}

// Those that end earliest come first, and of those the shorter.
std::vector<ColumnIndexes> pairsAndTriplesOf(const ColumnIndexes& parts) {
  std::vector<ColumnIndexes> sets;
  for (std::size_t last = 1; last < parts.size(); ++last) {
    for (std::size_t first = 0; first < last; ++first) {
      sets.push_back({parts[first], parts[last]});
    }
    for (std::size_t second = 1; second < last; ++second) {
      sets.push_back({parts[0], parts[second], parts[last]});
    }
  }
  return sets;
}

std::optional<Key> keyOfSeveralColumns(const Table& table, const Sample& sample) {
  for (const ColumnIndexes& columns : pairsAndTriplesOf(possibleKeyParts(table))) {
    double combinations = 1;
    for (const std::size_t column : columns) {
      combinations *= static_cast<double>(table.columns[column].profile->distinct);
    }
    if (combinations >= static_cast<double>(table.rows) && isUniqueTogether(sample, columns)) {
      const bool leading = columns.back() + 1 == columns.size() + firstVaryingColumn(table);
      return Key{.columns = columns,
                 .inferred = true,
                 .confidence = !leading                     ? 0.5
                               : table.rows >= kTellingRows ? 0.85
                                                            : 0.65,
                 .evidence = "together unique and never null in " + rowsInWords(table) +
                             (leading ? ", and the first columns" : "")};
    }
  }
  return std::nullopt;
}

}  // namespace

bool isUniqueTogether(const Sample& sample, const ColumnIndexes& columns) {
  base::checkpoint();
  std::vector<std::uint64_t> hashes(sample[columns[0]].size());
  for (const std::size_t column : columns) {
    for (std::size_t row = 0; row < hashes.size(); ++row) {
      if (!sample[column][row]) {
        return false;
      }
      hashes[row] = hashes[row] * 0x9E3779B97F4A7C15 + std::hash<std::string>()(*sample[column][row]);
    }
  }
  std::ranges::sort(hashes);
  return std::ranges::adjacent_find(hashes) == hashes.end();
}

void inferKeys(Table& table, const Sample& sample) {
  const bool hasKey = !table.keys.empty();
  std::vector<Key> found;
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const bool isKnown = std::ranges::count(table.keys, ColumnIndexes{i}, &Key::columns) > 0;
    std::optional<Key> key = isKnown || !table.columns[i].readable ? std::nullopt : keyOfColumn(table, i);
    // Beside a surrogate key, other tables may still use the table's own code.
    if (key && (!hasKey || (key->confidence > kHighConfidence && table.rows >= kTellingRows))) {
      key->confidence = hasKey ? 0.6 : key->confidence;
      found.push_back(std::move(*key));
    }
  }
  const auto isSure = [](const Key& key) { return key.confidence >= kHighConfidence; };
  if (!hasKey && std::ranges::none_of(found, isSure)) {
    if (std::optional<Key> key = keyOfSeveralColumns(table, sample)) {
      found.push_back(std::move(*key));
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Key::confidence);
  const bool settled = !found.empty() && isSure(found[0]);
  for (std::size_t i = 0; i < found.size() && i < 2; ++i) {
    Key& key = found[i];
    key.primary = i == 0 && settled;
    if (i == 0 || !settled || ownershipOf(table, table.columns[key.columns[0]]) >= Ownership::Bare) {
      key.confidence = i == 0 ? key.confidence : std::min(key.confidence, 0.6);
      table.keys.push_back(std::move(key));
    }
  }
}

}  // namespace coa::scan
