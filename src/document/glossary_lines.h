#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The ways in which a glossary or data dictionary words one entry.
namespace coa::document {

struct Entry {
  std::string term;
  std::string table;  // Where a table of definitions has a column for it.
  std::string description;
  std::vector<std::string> synonyms;
  std::vector<std::pair<std::string, std::string>> codes;  // Each with its meaning.
};

// "Lot (batch): Units of one run. Also called a run.", or the same with a dash or "=".
std::optional<Entry> entryInLine(std::string_view line);
// Moves the synonyms and "R = recalled, N = normal" out of an entry's description.
void takeApartDescription(Entry& entry);
std::vector<std::string> listedWords(std::string_view list);
bool isSynonymsLabel(std::string_view label);

// A table whose first row says what its cells hold.
class EntryTable {
 public:
  static std::optional<EntryTable> headedBy(std::string_view row);

  // An empty cell for the table or term repeats the one above.
  Entry entryIn(std::string_view row);

 private:
  std::vector<int> contents_;
  Entry above_;
};

}  // namespace coa::document
