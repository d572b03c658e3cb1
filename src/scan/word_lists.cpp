#include "scan/word_lists.h"

#include <algorithm>
#include <sstream>
#include <unordered_map>

#include "scan/word_data.h"

namespace coa::scan {
namespace {

struct WordIndex {
  std::unordered_map<std::string, std::uint32_t> lists;  // A bit for each list.
  std::unordered_map<std::string, std::string> anywhere;
  std::unordered_map<std::string, std::string> atEnd;
  std::unordered_map<std::string, std::string> byConsonants;  // Empty where several words have them.
};

std::uint32_t bitOf(WordList list) { return 1U << static_cast<unsigned>(list); }

template <class Use>
void forEachEntry(std::string_view data, Use use) {
  std::istringstream entries{std::string(data)};
  for (std::string entry; entries >> entry;) {
    std::ranges::replace(entry, '_', ' ');
    use(entry);
  }
}

std::string consonantsOf(const std::string& word) {
  std::string letters = word.substr(0, 1);
  for (std::size_t i = 1; i < word.size(); ++i) {
    if (std::string_view("aeiou").find(word[i]) == std::string_view::npos && word[i] != word[i - 1]) {
      letters += word[i];
    }
  }
  return letters;
}

WordIndex indexWordData() {
  WordIndex index;
  for (const auto& [list, data] : kWordLists) {
    forEachEntry(data, [&index, bit = bitOf(list)](const std::string& entry) { index.lists[entry] |= bit; });
  }
  const auto addTo = [&index](std::unordered_map<std::string, std::string>& expansions) {
    return [&](const std::string& entry) {
      const std::string words = entry.substr(entry.find('=') + 1);
      expansions[entry.substr(0, entry.find('='))] = words;
      index.lists[words] |= bitOf(WordList::Common);
    };
  };
  forEachEntry(kAbbreviations, addTo(index.anywhere));
  forEachEntry(kFinalAbbreviations, addTo(index.atEnd));
  for (const auto& [word, lists] : index.lists) {
    const auto [entry, isNew] = index.byConsonants.try_emplace(consonantsOf(word), word);
    entry->second = isNew ? word : "";
  }
  return index;
}

const WordIndex& wordIndex() {
  static const WordIndex kIndex = indexWordData();
  return kIndex;
}

// Those of its singular too.
std::uint32_t listsOf(std::string_view word) {
  const auto lookUp = [](const std::string& entry) {
    const auto found = wordIndex().lists.find(entry);
    return found == wordIndex().lists.end() ? 0 : found->second;
  };
  const auto without = [word](std::size_t letters) { return std::string(word.substr(0, word.size() - letters)); };
  std::uint32_t lists = lookUp(std::string(word));
  if (lists == 0 && word.size() > 3 && word.ends_with('s')) {
    lists = lookUp(without(1)) | (word.ends_with("ses") || word.ends_with("hes") ? lookUp(without(2)) : 0) |
            (word.ends_with("ies") ? lookUp(without(3) + 'y') : 0);
  }
  return lists;
}

}  // namespace

bool isListed(std::string_view word, WordList list) { return (listsOf(word) & bitOf(list)) != 0; }

bool isKnownWord(std::string_view word) { return listsOf(word) != 0; }

bool mentions(const std::vector<std::string>& words, WordList list) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (isListed(words[i], list) || (i > 0 && isListed(words[i - 1] + ' ' + words[i], list))) {
      return true;
    }
  }
  return false;
}

std::optional<std::string_view> expansionOf(std::string_view word, bool endsName) {
  const WordIndex& index = wordIndex();
  const std::string key(word);
  if (const auto found = index.atEnd.find(key); endsName && found != index.atEnd.end()) {
    return found->second;
  }
  const auto found = index.anywhere.find(key);
  return found == index.anywhere.end() ? std::nullopt : std::optional<std::string_view>(found->second);
}

std::optional<std::string_view> wordWithConsonants(const std::string& letters) {
  constexpr std::size_t kFewest = 4;
  const auto found = wordIndex().byConsonants.find(letters);
  const bool fits = letters.size() >= kFewest && found != wordIndex().byConsonants.end() && !found->second.empty() &&
                    letters.find_first_of("aeiouy", 1) >= letters.size() - 1 && !isKnownWord(letters);
  return fits ? std::optional<std::string_view>(found->second) : std::nullopt;
}

}  // namespace coa::scan
