#include "reader/catalog/lore.h"

#include <libstemmer.h>

#include <algorithm>
#include <memory>
#include <new>

#include "base/error.h"
#include "text/unicode.h"
#include "text/words.h"

namespace coa::reader {
namespace {

std::string snowballStem(const std::string& word, const Language& language) {
  using Stemmer = std::unique_ptr<sb_stemmer, decltype(&sb_stemmer_delete)>;
  static std::map<std::string, Stemmer> stemmers;
  const std::string& name = (language.stemmer.empty() ? *languages().front() : language).stemmer;
  auto found = stemmers.find(name);
  if (found == stemmers.end()) {
    Stemmer made(sb_stemmer_new(name.c_str(), "UTF_8"), sb_stemmer_delete);
    if (!made) {
      throw base::Error(sqlstate::kInternalError, "could not start the stemmer \"" + name + "\"");
    }
    found = stemmers.emplace(name, std::move(made)).first;
  }
  const auto* letters = reinterpret_cast<const sb_symbol*>(word.data());
  const sb_symbol* stem = sb_stemmer_stem(found->second.get(), letters, static_cast<int>(word.size()));
  if (stem == nullptr) {
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(stem), static_cast<std::size_t>(sb_stemmer_length(found->second.get()))};
}

std::string rootOf(const CommonLore& common, const std::string& word, const Language& language) {
  std::string stem = snowballStem(word, language);
  const auto root = common.roots.find(stem);
  return root == common.roots.end() ? stem : root->second;
}

bool hasEnding(const std::string& word, const WordSet& endings) {
  return std::ranges::any_of(
      endings, [&](const std::string& ending) { return word.size() > ending.size() + 1 && word.ends_with(ending); });
}

// "a=b" as a and b.
std::pair<std::string_view, std::string_view> sidesOf(std::string_view entry, char separator = '=') {
  const std::size_t at = entry.find(separator);
  return {entry.substr(0, at), entry.substr(at + 1)};
}

// In "a|b|c" each stands for the others. In "a|b>c|d" the first two stand for the last two, and not the reverse.
void addSynonyms(CommonLore& common, std::string_view group, const Language& language) {
  const bool oneWay = group.find('>') != std::string_view::npos;
  const bool translates = oneWay && &language != languages().front();
  const auto [from, to] = oneWay ? sidesOf(group, '>') : std::pair(group, group);
  for (const std::string_view phrase : partsOf(from)) {
    const Words words = wordsOf(phrase);
    common.dictionary.insert(words.begin(), words.end());
    const std::string key = glued(words);
    const std::string stem = translates && !language.stemmer.empty() ? snowballStem(key, language) : key;
    for (const std::string_view other : partsOf(to)) {
      if (other != phrase) {
        (translates ? common.translations : common.synonyms)[key].push_back(wordsOf(other));
      }
      if (stem != key) {
        common.translations[stem].push_back(wordsOf(other));
      }
    }
  }
}

void addAliases(CommonLore& common, const Entry& entry) {
  const auto [phrases, values] = sidesOf(entry.value, '>');
  for (const std::string_view phrase : partsOf(phrases)) {
    for (const std::string_view stored : partsOf(values)) {
      common.aliases[glued(wordsOf(phrase))].push_back({std::string(stored), entry.notion});
    }
  }
}

void addPlace(CommonLore& common, std::string_view names, std::string_view others) {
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

WordSet* wordSetNamed(CommonLore& common, std::string_view name) {
  static const std::map<std::string_view, WordSet CommonLore::*> kSets = {{"nouns", &CommonLore::dictionary},
                                                                          {"connectives", &CommonLore::connectives},
                                                                          {"tableEndings", &CommonLore::tableEndings},
                                                                          {"columnEndings", &CommonLore::columnEndings},
                                                                          {"generic", &CommonLore::generic},
                                                                          {"identifiers", &CommonLore::identifiers},
                                                                          {"names", &CommonLore::names},
                                                                          {"counts", &CommonLore::counts},
                                                                          {"additive", &CommonLore::additive},
                                                                          {"intensive", &CommonLore::intensive},
                                                                          {"years", &CommonLore::years},
                                                                          {"times", &CommonLore::times},
                                                                          {"ownTimes", &CommonLore::ownTimes},
                                                                          {"sideTimes", &CommonLore::sideTimes},
                                                                          {"births", &CommonLore::births},
                                                                          {"extremes", &CommonLore::extremes},
                                                                          {"ends", &CommonLore::ends},
                                                                          {"flags", &CommonLore::flags},
                                                                          {"states", &CommonLore::states},
                                                                          {"people", &CommonLore::people}};
  return kSets.contains(name) ? &(common.*kSets.at(name)) : nullptr;
}

// The sets whose words are not added to the dictionary, by which names are cut up.
WordSet* markerSetNamed(CommonLore& common, std::string_view name) {
  static const std::map<std::string_view, WordSet CommonLore::*> kSets = {
      {"starts", &CommonLore::starts},
      {"goods", &CommonLore::goods},
      {"pieces", &CommonLore::pieces},
      {"inForce", &CommonLore::inForce},
      {"givenBack", &CommonLore::givenBack},
      {"logEndings", &CommonLore::logEndings},
      {"deadlines", &CommonLore::deadlines},
      {"beginnings", &CommonLore::beginnings},
      {"personalNames", &CommonLore::personalNames},
      {"perUnit", &CommonLore::perUnit},
      {"totals", &CommonLore::totals},
      {"ownNumbers", &CommonLore::ownNumbers},
      {"spentUnits", &CommonLore::spentUnits},
      {"pastEndings", &CommonLore::pastEndings},
      {"pastForms", &CommonLore::pastForms},
      {"ongoingEndings", &CommonLore::ongoingEndings},
      {"denials", &CommonLore::denials},
      {"commands", &CommonLore::commands}};
  return kSets.contains(name) ? &(common.*kSets.at(name)) : nullptr;
}

std::string* notionNamed(CommonLore& common, std::string_view name) {
  static const std::map<std::string_view, std::string CommonLore::*> kNotions = {
      {"takings", &CommonLore::takings},    {"ranks", &CommonLore::ranks},           {"ratings", &CommonLore::ratings},
      {"amounts", &CommonLore::amounts},    {"quantities", &CommonLore::quantities}, {"listed", &CommonLore::listed},
      {"prices", &CommonLore::prices},      {"unitPrices", &CommonLore::unitPrices}, {"money", &CommonLore::money},
      {"durations", &CommonLore::durations}};
  return kNotions.contains(name) ? &(common.*kNotions.at(name)) : nullptr;
}

// One of the parts of an entry, which is a word or "word=meaning".
void addPiece(CommonLore& common, const Entry& entry, std::string_view piece, const Language& language) {
  const std::string_view word = sidesOf(piece).first;
  const std::string_view meaning = sidesOf(piece).second;
  const std::string key = glued(wordsOf(word));
  if (WordSet* set = wordSetNamed(common, entry.head)) {
    set->insert(key);
    common.dictionary.insert(key);
  } else if (WordSet* markers = markerSetNamed(common, entry.head)) {
    markers->insert(key);
  } else if (std::string* notion = notionNamed(common, entry.head)) {
    notion->append(notion->empty() ? "" : " ").append(key);
  } else if (entry.head == "abbreviations") {
    common.abbreviations[key] = wordsOf(meaning);
  } else if (entry.head == "forms") {
    common.roots[snowballStem(key, language)] = snowballStem(std::string(partsOf(entry.value).front()), language);
  } else if (entry.head == "events") {
    std::ranges::for_each(partsOf(meaning, ','), [&](std::string_view noun) {
      common.events[rootOf(common, key, language)].emplace_back(noun);
    });
  } else if (entry.head == "shortForms") {
    std::ranges::for_each(partsOf(meaning, ','), [&](std::string_view full) {
      common.shortForms[rootOf(common, std::string(full), language)].push_back(key);
    });
  } else if (entry.head == "codes") {
    common.aliases[key].push_back({std::string(meaning), entry.notion});
  } else if (entry.head == "places") {
    addPlace(common, word, meaning);
  } else if (entry.head == "nameParts") {
    common.nameParts.push_back(key);
  } else if (entry.head == "spans") {
    common.spans.emplace_back(word);
  } else if (entry.head == "truths") {
    common.truths.emplace(word, meaning);
  } else if (entry.head == "scales") {
    common.scales[key] = std::stod(std::string(meaning));
  } else if (entry.head == "twins") {
    const int group = static_cast<int>(common.twins.size());
    std::ranges::for_each(partsOf(word, ','), [&](std::string_view twin) { common.twins.emplace(twin, group); });
  } else if (entry.head == "units") {
    const auto [dimension, size] = sidesOf(meaning, ':');
    for (const std::string_view unit : partsOf(word, ',')) {
      common.units[glued(wordsOf(unit))] = {dimension, std::stod(std::string(size))};
    }
  } else {
    throw base::Error(sqlstate::kInternalError, "a language has lore of an unknown kind, " + std::string(entry.head));
  }
}

void addLore(CommonLore& common, const Language& language) {
  for (const Entry& entry : language.lore) {
    if (entry.head == "synonyms") {
      addSynonyms(common, entry.value, language);
    } else if (entry.head == "aliases") {
      addAliases(common, entry);
    } else {
      std::ranges::for_each(partsOf(entry.value),
                            [&](std::string_view piece) { addPiece(common, entry, piece, language); });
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

bool isPastForm(const std::string& word) {
  // The stemmer knows that "speed" and "breed" only end as one does.
  return (hasEnding(word, lore().pastEndings) && snowballStem(word, *languages().front()) != word) ||
         lore().pastForms.contains(word);
}

bool isOngoingForm(const std::string& word) { return hasEnding(word, lore().ongoingEndings); }

std::string stemOf(const std::string& word, const Language& language) { return rootOf(lore(), word, language); }

bool hasWord(const Words& words, std::string_view word) { return std::ranges::find(words, word) != words.end(); }

bool hasAnyOf(const Words& words, const WordSet& set) {
  return std::ranges::any_of(words, [&](const std::string& word) { return set.contains(word); });
}

const CommonLore& lore() {
  static const CommonLore kLore = [] {
    CommonLore common;
    for (const Language* language : languages()) {
      addLore(common, *language);
    }
    return common;
  }();
  return kLore;
}

}  // namespace coa::reader
