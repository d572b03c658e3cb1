#include "scan/legacy_names.h"

#include <algorithm>
#include <set>
#include <unordered_map>

#include "base/cancellation.h"
#include "scan/word_lists.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::scan {
namespace {

using text::isAsciiDigit;

// Digits at the end of a word are a word of their own.
Words plainWords(std::string_view identifier) {
  Words words;
  for (const std::string& cased : text::splitName(identifier)) {
    const std::string word = text::toLower(cased);
    const std::size_t digits = word.find_last_not_of("0123456789") + 1;
    words.push_back(word.substr(0, digits == 0 ? word.size() : digits));
    if (digits > 0 && digits < word.size()) {
      words.push_back(word.substr(digits));
    }
  }
  return words;
}

Words spelledOut(const Words& pieces) {
  Words words;
  for (const std::string& piece : pieces) {
    const std::optional<std::string_view> expansion = expansionOf(piece, &piece == &pieces.back() && pieces.size() > 1);
    std::ranges::move(expansion ? text::splitName(*expansion) : Words{piece}, std::back_inserter(words));
  }
  if (words.size() > 1 && words[0] == "number" && pieces[0] != "number" && words[1] != "of") {
    words.insert(words.begin() + 1, "of");
  }
  return words;
}

class NameReader {
 public:
  // The names of tables are words too, for the columns that refer to them.
  // Shorter ones first, so that "book" and "shelf" keep "bookshelf" from being one.
  void learn(Words words) {
    std::ranges::stable_sort(words, {}, &std::string::size);
    for (const std::string& word : words) {
      base::checkpoint();
      if (word.size() > 3 && (isKnownWord(word) || split(word).empty())) {
        learnt_.insert({word, text::singular(word)});
      }
    }
    readings_.clear();
  }

  // Names often share a prefix that is no word, and splits only once it is off.
  std::vector<Name> readAll(const std::vector<std::string_view>& names) {
    std::string best;
    std::size_t mostUnderstood = understoodWithout(names, best);
    constexpr std::size_t kLongestPrefix = 6;
    for (std::size_t length = 1; length <= kLongestPrefix && mostUnderstood < names.size(); ++length) {
      const std::string prefix = sharedPrefix(names, length);
      const std::size_t understood = prefix.empty() ? 0 : understoodWithout(names, prefix);
      if (understood > mostUnderstood + 1) {
        best = prefix;
        mostUnderstood = understood;
      }
    }
    std::vector<Name> readings;
    readings.reserve(names.size());
    for (const std::string_view name : names) {
      readings.push_back(readWithout(name, best));
    }
    return readings;
  }

 private:
  struct Reading {
    Words plain;
    Words words;
    bool understood = true;
    bool known = false;
  };

  static bool hasPrefix(std::string_view name, const std::string& prefix) {
    return name.size() > prefix.size() && name.starts_with(prefix);
  }

  // One that two in three of the names have.
  static std::string sharedPrefix(const std::vector<std::string_view>& names, std::size_t length) {
    std::map<std::string_view, std::size_t> counts;
    for (const std::string_view name : names) {
      const std::string_view prefix = name.substr(0, length);
      if (name.size() > length && text::isAscii(prefix) && 3 * ++counts[prefix] >= 2 * names.size()) {
        return std::string(prefix);
      }
    }
    return {};
  }

  std::size_t understoodWithout(const std::vector<std::string_view>& names, const std::string& prefix) {
    return std::ranges::count_if(names, [&](std::string_view name) {
      return read(hasPrefix(name, prefix) ? name.substr(prefix.size()) : name).understood;
    });
  }

  Name readWithout(std::string_view name, const std::string& prefix) {
    const Reading& reading = read(hasPrefix(name, prefix) ? name.substr(prefix.size()) : name);
    const bool saysMore = reading.known && reading.words != read(name).plain;
    return {reading.words, saysMore ? text::joinWords(reading.words, " ") : "", reading.known};
  }

  const Reading& read(std::string_view name) {
    const auto [entry, isNew] = readings_.try_emplace(std::string(name));
    Reading& reading = entry->second;
    if (!isNew) {
      return reading;
    }
    base::checkpoint();
    reading.plain = plainWords(name);
    const bool namesKey =
        isListed(expansionOf(reading.plain.back(), true).value_or(reading.plain.back()), WordList::Identifier);
    Words pieces;
    for (const std::string& word : reading.plain) {
      const Words parts =
          isAsciiDigit(word[0]) ? Words{word} : partsOf(word, namesKey && &word != &reading.plain.back());
      reading.understood = reading.understood && !parts.empty();
      reading.known = reading.known || (!parts.empty() && !isAsciiDigit(word[0]) && word.size() > 1);
      std::ranges::copy(parts.empty() ? Words{word} : parts, std::back_inserter(pieces));
    }
    reading.words = spelledOut(pieces);
    return reading;
  }

  // None if it is not understood. In the name of a key, it may be the start of one table's name.
  Words partsOf(const std::string& word, bool inKey) const {
    if (const std::optional<std::string_view> whole = isWord(word, true) ? std::nullopt : wordWithConsonants(word)) {
      return {std::string(*whole)};
    }
    Words parts = split(word);
    if (parts.empty() && inKey && word.size() > 2) {
      std::set<std::string> longer;
      for (auto each = learnt_.lower_bound(word); each != learnt_.end() && each->starts_with(word) && longer.size() < 2;
           ++each) {
        longer.insert(text::singular(*each));
      }
      parts = longer.size() == 1 ? Words{*longer.begin()} : parts;
    }
    return parts;
  }

  bool isWord(const std::string& piece, bool endsName) const {
    return isKnownWord(piece) || expansionOf(piece, endsName) || learnt_.contains(piece) || isDerivedNoun(piece);
  }

  // As "dealership" is, and "qtyship" and "dateship" are not.
  bool isDerivedNoun(std::string_view piece) const {
    const std::string_view suffix = piece.ends_with("ships") ? "ships" : "ship";
    if (piece.size() < suffix.size() + 3 || !piece.ends_with(suffix)) {
      return false;
    }
    const std::string stem(piece.substr(0, piece.size() - suffix.size()));
    return (isKnownWord(stem) || learnt_.contains(stem)) && !isListed(stem, WordList::Time);
  }

  // Into the fewest known words; none if there is no such way. Short pieces turn up in any word by chance, so they
  // cost more, and only so many may be used.
  Words split(const std::string& word) const {
    if (isWord(word, true)) {
      return {word};
    }
    constexpr int kTooCostly = 15;
    std::vector<int> cost(word.size() + 1, kTooCostly);
    std::vector<std::size_t> start(word.size() + 1);
    cost[0] = 0;
    for (std::size_t begin = 0; begin < word.size(); ++begin) {
      for (std::size_t end = begin + 2; cost[begin] < kTooCostly && end <= word.size(); ++end) {
        const int total = cost[begin] + (end - begin == 2 ? 4 : 3);
        const std::string piece = word.substr(begin, end - begin);
        if (total < cost[end] && isWord(piece, end == word.size()) &&
            !isLooseParticle(piece, begin, end == word.size())) {
          cost[end] = total;
          start[end] = begin;
        }
      }
    }
    Words pieces;
    for (std::size_t end = word.size(); cost.back() < kTooCostly && end > 0; end = start[end]) {
      pieces.insert(pieces.begin(), word.substr(start[end], end - start[end]));
    }
    const bool byChance = 2 * pieces.size() == word.size() && !isListed(pieces.back(), WordList::Identifier) &&
                          !expansionOf(pieces.back(), true);
    return byChance ? Words() : pieces;
  }

  // The "in" of "inactive" and the "on" of "carton" are parts of words; the "at" of "createdat" and the "no" of "empno"
  // are not.
  static bool isLooseParticle(const std::string& piece, std::size_t begin, bool endsWord) {
    const bool particle = piece.size() == 2 && isListed(piece, WordList::Common);
    return particle && (begin == 0 || (endsWord && begin < (piece == "no" ? 3 : 5)));
  }

  std::set<std::string> learnt_;
  std::unordered_map<std::string, Reading> readings_;
};

void readTableNames(Survey& survey, NameReader& reader) {
  std::map<std::string_view, std::vector<Table*>> bySchema;
  for (Table& table : survey.tables) {
    bySchema[table.name.schema].push_back(&table);
  }
  for (const auto& [schema, tables] : bySchema) {
    std::vector<std::string_view> names;
    std::ranges::transform(tables, std::back_inserter(names),
                           [](const Table* table) -> std::string_view { return table->name.name; });
    std::vector<Name> readings = reader.readAll(names);
    for (std::size_t i = 0; i < tables.size(); ++i) {
      Name& reading = tables[i]->reading = std::move(readings[i]);
      reading.words = text::withSingularEnd(reading.words);
      Words noun = reading.words;
      if (noun.size() > 1 && isListed(noun[0], WordList::TablePrefix)) {
        noun.erase(noun.begin());
      }
      if (noun.size() > 1 && !reading.label.empty() && (noun.back() == "master" || noun.back() == "header")) {
        noun.pop_back();
      }
      const bool saysMore = !reading.label.empty() || (noun != reading.words && !isAsciiDigit(noun[0][0]));
      reading.label = saysMore ? text::joinWords(noun, " ") : "";
    }
  }
}

}  // namespace

Words wordsOfPhrase(std::string_view phrase) { return spelledOut(plainWords(phrase)); }

void readNames(Survey& survey) {
  NameReader reader;
  readTableNames(survey, reader);
  Words tableWords;
  for (const Table& table : survey.tables) {
    tableWords.insert(tableWords.end(), table.reading.words.begin(), table.reading.words.end());
  }
  reader.learn(std::move(tableWords));
  readTableNames(survey, reader);
  std::size_t columns = 0;
  std::size_t meaningful = 0;
  for (Table& table : survey.tables) {
    std::vector<std::string_view> names;
    std::ranges::transform(table.columns, std::back_inserter(names),
                           [](const Column& column) -> std::string_view { return column.name; });
    std::vector<Name> readings = reader.readAll(names);
    for (std::size_t i = 0; i < names.size(); ++i) {
      ++columns;
      meaningful += readings[i].known ? 1 : 0;
      table.columns[i].reading = std::move(readings[i]);
    }
  }
  survey.namesMeanSomething = 5 * meaningful >= columns;
}

}  // namespace coa::scan
