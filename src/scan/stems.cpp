#include "scan/stems.h"

#include <algorithm>

#include "scan/roles.h"
#include "scan/word_lists.h"
#include "text/names.h"

namespace coa::scan {
namespace {

Words inSingular(Words words) {
  std::ranges::transform(words, words.begin(), text::singular);
  return words;
}

std::string initialsOf(const Words& words) {
  std::string initials;
  for (const std::string& word : words) {
    initials += word[0];
  }
  return initials;
}

}  // namespace

Words stemOf(const Column& column) {
  Words words = column.reading.words;
  if (!namesIdentifier(column)) {
    return inSingular(words);
  }
  if (words.size() > 1 && words.back().find_first_not_of("0123456789") == std::string::npos) {
    words.pop_back();
  }
  if (words[0] == "id" || words[0] == "fk" || words[0] == "pk") {
    words.erase(words.begin());
  }
  const std::size_t size = words.size();
  while (!words.empty() && isListed(words.back(), WordList::Identifier)) {
    words.pop_back();
  }
  if (size > 0 && words.size() == size && !isKnownWord(words.back())) {
    std::string& last = words.back();
    const std::size_t ending = last.ends_with("id") ? 2 : last.ends_with("key") ? 3 : 0;
    last.resize(last.size() > ending ? last.size() - ending : last.size());
  }
  return inSingular(words);
}

Words stemOf(const Table& table) {
  Words words = table.reading.words;
  while (words.size() > 1 && isListed(words.back(), WordList::TableNoise)) {
    words.pop_back();
  }
  while (words.size() > 1 && (isListed(words[0], WordList::TablePrefix) || words[0] == "reference")) {
    words.erase(words.begin());
  }
  return inSingular(words);
}

bool isMainTable(const Table& table) {
  const std::string& last = table.reading.words.back();
  return last == "master" || last == "header" || table.reading.words.size() == 1 ||
         !isListed(last, WordList::TableNoise);
}

std::string glued(const Words& words, std::size_t first, std::size_t last) {
  std::string result;
  for (std::size_t i = first; i < std::min(last, words.size()); ++i) {
    result += words[i];
  }
  return result;
}

bool abbreviates(std::string_view letters, std::string_view word) {
  std::size_t matched = 0;
  for (const char letter : word) {
    matched += matched < letters.size() && letters[matched] == letter ? 1 : 0;
  }
  return !letters.empty() && matched == letters.size() && letters[0] == word[0];
}

Ownership ownershipOf(const Table& table, const Column& column) {
  const std::string own = glued(stemOf(column));
  const Words stem = stemOf(table);
  const std::string whole = glued(stem);
  if (own.empty() || own == glued(inSingular(table.reading.words))) {
    return Ownership::Full;
  }
  if (own == whole) {
    return isMainTable(table) ? Ownership::Full : Ownership::Bare;
  }
  // The cust_id of customer_addresses is another table's.
  const bool stopsEarly = stem.size() > 1 && abbreviates(own, glued(stem, 0, stem.size() - 1));
  return (abbreviates(own, whole) && (!stopsEarly || own == initialsOf(stem))) ||
                 (own.size() > 2 && whole.ends_with(own))
             ? Ownership::Loose
             : Ownership::None;
}

}  // namespace coa::scan
