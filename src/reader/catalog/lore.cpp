#include "reader/catalog/lore.h"

#include <libstemmer.h>

#include <algorithm>
#include <memory>
#include <new>

#include "text/unicode.h"
#include "text/words.h"

namespace coa::reader {
namespace {

std::string snowballStem(std::string word) {
  using Stemmer = std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)>;
  static const std::vector<Stemmer> kStemmers = [] {
    std::vector<Stemmer> stemmers;
    for (const Language* language : languages()) {
      if (language->stemmer != nullptr) {
        stemmers.emplace_back(sb_stemmer_new(language->stemmer, "UTF_8"), sb_stemmer_delete);
      }
    }
    return stemmers;
  }();
  for (const Stemmer& stemmer : kStemmers) {
    const auto* letters = reinterpret_cast<const sb_symbol*>(word.data());
    const sb_symbol* stem = stemmer ? sb_stemmer_stem(stemmer.get(), letters, static_cast<int>(word.size())) : nullptr;
    if (stem == nullptr) {
      throw std::bad_alloc();
    }
    word.assign(reinterpret_cast<const char*>(stem), sb_stemmer_length(stemmer.get()));
  }
  return word;
}

void addWordList(WordSet& set, std::string_view list) {
  for (const std::string_view phrase : partsOf(list)) {
    set.insert(glued(wordsOf(phrase)));
  }
}

// "a=b" as a and b.
std::pair<std::string_view, std::string_view> sidesOf(std::string_view entry, char separator = '=') {
  const std::size_t at = entry.find(separator);
  return {entry.substr(0, at), entry.substr(at + 1)};
}

// In "a|b|c" each stands for the others. In "a|b>c|d" the first two stand for the last two, and not the reverse.
void addSynonyms(CommonLore& common, std::string_view group) {
  const bool oneWay = group.find('>') != std::string_view::npos;
  const auto [from, to] = oneWay ? sidesOf(group, '>') : std::pair(group, group);
  for (const std::string_view phrase : partsOf(from)) {
    const Words words = wordsOf(phrase);
    common.dictionary.insert(words.begin(), words.end());
    for (const std::string_view other : partsOf(to)) {
      if (other != phrase) {
        const bool translates = text::isAscii(phrase) != text::isAscii(other);
        (translates ? common.translations : common.synonyms)[glued(words)].push_back(wordsOf(other));
      }
    }
  }
}

void addAliases(CommonLore& common, const Lore& own) {
  for (const Alias& alias : own.aliases) {
    for (const std::string_view phrase : partsOf(alias.phrases)) {
      for (const std::string_view stored : partsOf(alias.stored)) {
        common.aliases[glued(wordsOf(phrase))].push_back({std::string(stored), alias.notion});
      }
    }
  }
  for (const std::string_view place : partsOf(own.places)) {
    const auto [names, others] = sidesOf(place);
    for (const std::string_view list : {names, others}) {
      for (const std::string_view phrase : partsOf(list, ',')) {
        std::vector<StoredAlias>& aliases = common.aliases[glued(wordsOf(phrase))];
        for (const std::string_view stored : {names, others}) {
          std::ranges::transform(partsOf(stored, ','), std::back_inserter(aliases),
                                 [](std::string_view name) { return StoredAlias{std::string(name)}; });
        }
      }
    }
  }
}

void addLore(CommonLore& common, const Lore& own) {
  for (const auto& [set, list] :
       {std::pair(&common.connectives, own.connectives), std::pair(&common.tableEndings, own.tableEndings),
        std::pair(&common.columnEndings, own.columnEndings), std::pair(&common.generic, own.generic),
        std::pair(&common.identifiers, own.identifiers), std::pair(&common.names, own.names),
        std::pair(&common.counts, own.counts), std::pair(&common.additive, own.additive),
        std::pair(&common.years, own.years), std::pair(&common.times, own.times),
        std::pair(&common.ownTimes, own.ownTimes), std::pair(&common.sideTimes, own.sideTimes),
        std::pair(&common.flags, own.flags), std::pair(&common.people, own.people),
        std::pair(&common.states, own.states), std::pair(&common.dictionary, own.nouns)}) {
    addWordList(*set, list);
    addWordList(common.dictionary, list);
  }
  for (const std::string_view entry : partsOf(own.abbreviations)) {
    common.abbreviations[glued(wordsOf(sidesOf(entry).first))] = wordsOf(sidesOf(entry).second);
  }
  for (const std::string_view group : own.synonyms) {
    addSynonyms(common, group);
  }
  for (const std::string_view group : own.forms) {
    const std::vector<std::string_view> forms = partsOf(group);
    for (const std::string_view form : forms) {
      common.roots[snowballStem(glued(wordsOf(form)))] = snowballStem(std::string(forms.front()));
    }
  }
  for (const std::string_view entry : partsOf(own.events)) {
    const std::string stem = snowballStem(std::string(sidesOf(entry).first));
    for (const std::string_view noun : partsOf(sidesOf(entry).second, ',')) {
      common.events[common.roots.contains(stem) ? common.roots.at(stem) : stem].emplace_back(noun);
    }
  }
  addAliases(common, own);
  for (const std::string_view part : partsOf(own.nameParts)) {
    common.nameParts.push_back(glued(wordsOf(part)));
  }
  for (const std::string_view entry : partsOf(own.truths)) {
    common.truths.emplace(sidesOf(entry));
  }
  for (const std::string_view entry : partsOf(own.units)) {
    const auto [dimension, size] = sidesOf(sidesOf(entry).second, ':');
    for (const std::string_view word : partsOf(sidesOf(entry).first, ',')) {
      common.units[glued(wordsOf(word))] = {dimension, std::stod(std::string(size))};
    }
  }
}

}  // namespace

Words wordsOf(std::string_view phrase) {
  Words words;
  const text::Phrase split = text::splitPhrase(phrase);
  bool afterSyllable = false;
  for (const text::Unit& unit : split.units) {
    const bool syllable = !text::isAscii(unit.key);
    if (unit.continuesWord && syllable && afterSyllable) {
      words.back() += unit.key;
    } else if (!unit.isSymbol) {
      words.push_back(unit.key);
    }
    afterSyllable = syllable;
  }
  return words;
}

std::string glued(const Words& words) {
  std::string out;
  for (const std::string& word : words) {
    out += word;
  }
  return out;
}

std::string stemOf(const std::string& word) {
  std::string stem = snowballStem(word);
  const auto root = lore().roots.find(stem);
  return root == lore().roots.end() ? stem : root->second;
}

bool hasWord(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

bool hasAnyOf(const Words& words, const WordSet& set) {
  return std::ranges::any_of(words, [&](const std::string& word) { return set.contains(word); });
}

const CommonLore& lore() {
  static const CommonLore kLore = [] {
    CommonLore common;
    for (const Language* language : languages()) {
      addLore(common, language->lore);
    }
    return common;
  }();
  return kLore;
}

}  // namespace coa::reader
