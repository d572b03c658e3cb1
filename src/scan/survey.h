#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ontology/terms.h"
#include "scan/row_source.h"
#include "schema/table.h"

// What a scan knows of a namespace's tables: what the catalog says, and what it goes on to learn.
namespace coa::scan {

using Words = std::vector<std::string>;
using ColumnIndexes = std::vector<std::size_t>;
using Meanings = std::map<std::string, std::vector<std::string>>;

// Quickstart approves what reaches this.
inline constexpr double kHighConfidence = 0.8;

// Columns of one family can be compared. The values of Opaque are never read.
enum class Family : std::uint8_t { Number, Text, Uuid, Boolean, Time, Opaque };

struct Name {
  Words words;         // Lower case, with abbreviations spelled out.
  std::string label;   // Empty unless it says more than the name does.
  bool known = false;  // Whether any word is in the word lists.
};

struct Profile {
  std::size_t values = 0;  // That are not null.
  std::size_t distinct = 0;
  std::optional<std::string> min;
  std::optional<std::string> max;
  std::vector<std::string> domain;
  std::vector<std::string> examples;

  bool integers = false;  // Every value is a whole number, or text that is all digits.
  double lowest = 0;      // These two are for those, and for other numbers.
  double highest = 0;
  double meanLength = 0;
  std::string pattern;  // What every value looks like, such as "AB9" for AB17; empty if they differ.
  bool looksPersonal = false;
  bool looksLikeDates = false;  // As 20240131 does.
  // Sorted hashes: of every value where none repeats, else of a few that stand for the rest.
  std::vector<std::uint32_t> hashes;

  bool repeats() const { return distinct < values; }
  double span() const { return highest - lowest + 1; }
};

// The rows that something was learnt from. Only who may read them may see it.
struct Provenance {
  std::int64_t table = 0;  // None if it is 0.
  std::vector<std::string> columns;
};

struct Column {
  std::int64_t id = 0;
  std::string name;
  schema::TypeKind kind = schema::TypeKind::Text;
  Family family = Family::Text;
  bool notNull = false;
  std::string baseType;
  bool readable = true;
  bool leadsIndex = false;
  std::string comment;             // With those of its CHECK constraints.
  std::vector<std::string> codes;  // All that its enum or a CHECK allows.
  Meanings meanings;               // A steward's, and in the end those that were found too.
  std::optional<bool> personalBySteward;
  std::optional<ontology::ColumnRole> roleBySteward;

  Name reading;
  std::optional<Profile> profile;
  ontology::ColumnRole role = ontology::ColumnRole::Other;
  bool personal = false;
  Provenance meaningsFrom;
};

struct Key {
  ColumnIndexes columns;
  bool inferred = false;
  bool primary = false;
  double confidence = 1;
  std::string evidence;
};

struct Join {
  ColumnIndexes columns;
  std::size_t parent = 0;
  ColumnIndexes parentColumns;
  bool inferred = false;
  double confidence = 1;
  std::string evidence;
  std::optional<double> matchedShare;
};

// A row of coa_internal.suggestions.
struct Suggestion {
  std::string kind;
  std::string column;
  std::string name;
  std::string value;  // JSON.
  double confidence = 0;
  std::string evidence;
  Provenance source;
  bool declared = false;  // By a comment or constraint.
};

struct Table {
  std::int64_t id = 0;
  schema::TableName name;
  bool isView = false;                // Materialized or not.
  bool isStored = true;               // In this database, so that it has blocks.
  bool hasChildren = false;           // Partitions, or tables that inherit from it.
  std::string server;                 // Of a foreign table.
  std::optional<std::size_t> blocks;  // None where the server cannot sample by block.
  std::vector<Column> columns;
  std::vector<Key> keys;
  std::vector<Join> joins;
  std::vector<Join> rejectedJoins;

  Name reading;
  bool sampled = false;
  bool whole = false;    // The sample is all of it.
  std::size_t rows = 0;  // In the sample.
  double estimatedRows = 0;
  std::string error;  // Why it has no sample. Every role may see it, so it never quotes the server.
  std::vector<std::vector<Cell>> lookupCells;  // Of a table small enough to be a list of codes.
  std::vector<Suggestion> suggestions;
};

using Progress = void (*)(const char* stage, std::size_t done, std::size_t total);

struct Survey {
  std::vector<Table> tables;
  std::size_t sampleRows = 0;
  Progress report = nullptr;
  bool namesMeanSomething = true;
};

// A table's rows while they are at hand: for each column, its cells, or none if it was not read.
using Sample = std::vector<std::vector<Cell>>;

inline bool isUniqueInSample(const Table& table, const Column& column) {
  return column.profile && table.rows > 0 && column.profile->distinct == table.rows;
}

// Of a column that was read and is not all null.
inline bool hasValues(const Column& column) { return column.profile && column.profile->values > 0; }

// The values that it can hold if those are declared, else those of the sample if they are few.
inline const std::vector<std::string>& codesOf(const Column& column) {
  return column.profile && column.codes.empty() ? column.profile->domain : column.codes;
}

inline std::vector<std::string> namesOf(const Table& table, const ColumnIndexes& columns) {
  std::vector<std::string> names;
  names.reserve(columns.size());
  for (const std::size_t column : columns) {
    names.push_back(table.columns[column].name);
  }
  return names;
}

inline std::string rowsInWords(const Table& table) {
  return table.whole ? "all " + std::to_string(table.rows) + " rows" : std::to_string(table.rows) + " sampled rows";
}

}  // namespace coa::scan
