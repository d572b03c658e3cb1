#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// What English words in names tell about a column. The words themselves are in word_data.h.
namespace coa::scan {

enum class WordList : std::uint8_t {
  Identifier,   // Ends the name of a key.
  TablePrefix,  // Starts the names of many tables.
  TableNoise,   // Part of a table's name that says nothing of its rows.
  Hierarchy,    // Names another row of the same table.
  PersonRole,   // Names a person by what they did.
  Superior,     // Such a role towards another row of the same table.
  Staff,        // A table of those who play such roles.
  People,       // Any table of people.
  Personal,     // Personal data wherever it is.
  PersonalOfPeople,
  Naming,
  Prose,
  Category,
  Status,    // A category whose values may define classes.
  Additive,  // An amount whose sum means something.
  Averaged,  // An amount whose mean does.
  Measure,   // Any other amount.
  Time,
  Audit,  // A time at which the row was written.
  Earlier,
  Later,
  Flag,
  Deleted,
  Quality,  // What a flag says of its row.
  Current,
  Validity,
  Common,
};

// An entry of several words matches only those words in a row.
bool mentions(const std::vector<std::string>& words, WordList list);
bool isListed(std::string_view word, WordList list);
bool isKnownWord(std::string_view word);

// The words that an abbreviation stands for. Some are abbreviations only at the end of a name.
std::optional<std::string_view> expansionOf(std::string_view word, bool endsName);

// The one known word that these are the consonants of, as "chrg" are of "charge".
std::optional<std::string_view> wordWithConsonants(const std::string& letters);

}  // namespace coa::scan
