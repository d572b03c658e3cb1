#include "reader/catalog/vocabulary.h"

#include <algorithm>

#include "base/cancellation.h"
#include "reader/catalog/identifiers.h"
#include "text/names.h"

namespace coa::reader {
namespace {

constexpr std::size_t kLongestName = 16;
constexpr std::size_t kLettersOfStart = 2;

Words wordsOfName(const std::string& name) { return wordsOf(text::joinWords(text::splitName(name), " ")); }

// The noun that the others describe: "date" in "birth date" and in "date of birth".
std::size_t headOf(const Words& words) {
  std::size_t head = 0;
  while (head + 1 < words.size() &&
         (head == 0 ? !lore().connectives.contains(words[1]) || lore().connectives.contains(words[0])
                    : !lore().connectives.contains(words[head + 1]))) {
    ++head;
  }
  // "minutes played", "income thousands"
  return head > 0 && ((head == 1 && isPastForm(words[head])) || lore().scales.contains(words[head])) ? head - 1 : head;
}

// "state province" says one thing twice.
bool hasTwinIn(const std::string& word, const Words& words) {
  const auto& twins = lore().twins;
  return twins.contains(word) && std::ranges::any_of(words, [&](const std::string& other) {
           return other != word && twins.contains(other) && twins.at(other) == twins.at(word);
         });
}

std::vector<NamePart> partsOfColumn(const Column& column, const Table& table) {
  const std::size_t head = headOf(column.words);
  std::vector<NamePart> parts;
  for (std::size_t i = 0; i < column.words.size(); ++i) {
    const std::string& word = column.words[i];
    if (lore().connectives.contains(word) || (lore().flags.contains(word) && column.words.size() > 1)) {
      parts.push_back({.omission = 0, .suffices = false});
    } else if (isWordOfTable(word, table) && column.words.size() > 1) {
      parts.push_back({.omission = 0.04, .suffices = false});
    } else if (lore().scales.contains(word) && i > 0) {
      parts.push_back({.omission = 0.05, .suffices = false});
    } else if ((lore().units.contains(word) && i > 0) || hasTwinIn(word, column.words)) {
      parts.push_back({.omission = 0.05});
    } else if (lore().columnEndings.contains(word) || lore().units.contains(word)) {
      const bool bare = lore().counts.contains(word) && column.words.size() > 1;
      parts.push_back({.omission = lore().identifiers.contains(word) && column.isReference ? kNever : 0.3,
                       .suffices = !bare || isWordOfTable(column.words[0], table)});
    } else {
      parts.push_back({.omission = i == head ? kNever : 0.45});
    }
  }
  // All of "area code" are words of its table, "area code state".
  if (std::ranges::none_of(parts, &NamePart::suffices) && !parts.empty()) {
    parts[head] = {};
    parts.front().omission = kNever;
  }
  return parts;
}

Words coreOf(const Table& table) {
  Words core = table.words;
  while (core.size() > 1 && lore().tableEndings.contains(core.back())) {
    core.pop_back();
  }
  return core;
}

std::string headWordOf(const Table& table) {
  const Words core = coreOf(table);
  return core.empty() ? "" : core[headOf(core)];
}

std::vector<NamePart> partsOfTable(const Table& table, const WordSet& wholeNames, const WordSet& tableNames,
                                   bool sharesHead) {
  const Words core = coreOf(table);
  const std::size_t head = headOf(core);
  const double omissionOfEnding = wholeNames.contains(glued(core)) ? kNever : 0.1;
  const double omissionOfQualifier = sharesHead ? 0.3 : 0.18;
  std::vector<NamePart> parts;
  for (std::size_t i = 0; i < table.words.size(); ++i) {
    const std::string& word = table.words[i];
    if (table.words.size() > 1 && lore().connectives.contains(word)) {
      parts.push_back({.omission = 0, .suffices = false});
    } else if (i == 0 && i != head && lore().tableEndings.contains(word)) {
      parts.push_back(
          {.omission = wholeNames.contains(glued({core.begin() + 1, core.end()})) ? kNever : 0.1, .suffices = false});
    } else if (i >= core.size()) {
      parts.push_back({.omission = omissionOfEnding + (lore().names.contains(word) ? 0.3 : 0), .suffices = false});
    } else if (i == 1 && core.size() == 2 && lore().logEndings.contains(word) && !tableNames.contains(core[0])) {
      parts.push_back({.omission = 0.1});  // The rows of "payment history" are payments.
    } else if (tableNames.contains(word) && core.size() > 1) {
      // "invoice lines" are "lines", but "domain authors" are not "authors".
      parts.push_back({.omission = i == head || table.isJunction ? kNever : 0.25, .suffices = i == head});
      parts.front().omission = i == head ? kNever : parts.front().omission;
    } else {
      parts.push_back({.omission = i == head ? kNever : omissionOfQualifier});
    }
  }
  return parts;
}

std::span<const int> listIn(const std::unordered_map<std::string, std::vector<int>>& index, const std::string& key) {
  const auto found = index.find(key);
  return found == index.end() ? std::span<const int>() : found->second;
}

}  // namespace

Vocabulary::Vocabulary(const base::Version& version) : model_(modelOf(version)) {
  for (const Table& table : model_.tables) {
    tableNames_.insert(glued(table.words));
    wholeNames_.insert(glued(table.words));
    ++heads_[headWordOf(table)];
    tableNames_.insert(glued(coreOf(table)));
  }
  for (int id = 0; id < std::ssize(model_.tables); ++id) {
    base::checkpoint();
    addTable(id);
    addFacets(id);
  }
  for (int id = 0; id < std::ssize(model_.columns); ++id) {
    base::checkpoint();
    addColumn(id);
  }
  for (int id = 0; id < std::ssize(model_.links); ++id) {
    addRole(id);
  }
  for (int id = 0; id < std::ssize(model_.classes); ++id) {
    const DefinedClass& defined = model_.classes[id];
    const Name name{.kind = NameKind::Class, .table = defined.table, .target = id, .text = defined.term.label};
    add(name, wordsOf(name.text));
    addSynonyms(name, defined.term.words);
  }
  for (int id = 0; id < std::ssize(model_.metrics); ++id) {
    base::checkpoint();
    addMetric(id);
  }
  for (std::vector<int>& names : postings_) {
    std::ranges::stable_sort(names, {}, [&](int name) { return names_[name].table; });
  }
}

int Vocabulary::intern(const std::string& word) {
  const auto [entry, isNew] = ids_.try_emplace(word, static_cast<int>(words_.size()));
  if (isNew) {
    words_.push_back(word);
    postings_.emplace_back();
    titles_.emplace_back();
    for (const Language* language : languages()) {
      std::vector<int>* alike = language->stemmer.empty() ? nullptr : &stems_[stemOf(word, *language)];
      if (alike != nullptr && (alike->empty() || alike->back() != entry->second)) {
        alike->push_back(entry->second);
      }
    }
    starts_[word.substr(0, kLettersOfStart)].push_back(entry->second);
  }
  return entry->second;
}

// With no parts given, only connectives may be left out.
void Vocabulary::add(Name name, const Words& words, const std::vector<NamePart>& parts) {
  if (words.empty() || words.size() > kLongestName) {
    return;
  }
  const int id = static_cast<int>(names_.size());
  name.cost += model_.tables[name.table].isAside && name.kind > NameKind::Counted ? 0.3 : 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool connects = words.size() > 1 && lore().connectives.contains(words[i]);
    NamePart part = parts.empty() ? NamePart{.omission = connects ? 0 : kNever, .suffices = !connects} : parts[i];
    part.word = intern(words[i]);
    name.parts.push_back(part);
    if (postings_[part.word].empty() || postings_[part.word].back() != id) {
      postings_[part.word].push_back(id);
      if (name.kind <= NameKind::Counted && name.kind != NameKind::Role && part.suffices) {
        titles_[part.word].push_back(id);
      }
    }
  }
  names_.push_back(std::move(name));
}

// A description of a word or two is a name in all but its place.
void Vocabulary::addSynonyms(Name name, const ontology::Words& said) {
  constexpr std::size_t kLongestDescription = 3;
  name.isSynonym = true;
  for (const std::string& synonym : said.synonyms) {
    name.text = synonym;
    add(name, wordsOf(synonym));
  }
  if (const Words words = wordsOf(said.description); words.size() <= kLongestDescription) {
    name.text = said.description;
    name.cost += 0.15;
    add(name, words);
  }
}

void Vocabulary::addTable(int id) {
  const Table& table = model_.tables[id];
  Name name{.kind = NameKind::Table, .table = id, .target = id, .text = table.label};
  add(name, table.words,
      partsOfTable(table, wholeNames_, tableNames_, !table.words.empty() && heads_[headWordOf(table)] > 1));
  if (const Words written = wordsOfName(table.name.name); written != table.words) {
    add(name, written);
  }
  addSynonyms(name, table.said);

  const bool hasBareName = std::ranges::any_of(table.shown, [&](int column) {
    return table.shown.size() == 1 && hasWord(model_.columns[column].words, "name");
  });
  if (!table.shown.empty() && !hasBareName) {
    name.kind = NameKind::Shown;
    name.cost = table.shown.size() > 1 ? 0.05 : 0.2;
    add(name, {"full", "name"}, {{.omission = 0, .suffices = false}, {}});
  }
}

void Vocabulary::addColumn(int id) {
  const Column& column = model_.columns[id];
  const Table& table = model_.tables[column.table];
  Name name{.kind = NameKind::Column, .table = column.table, .target = id, .text = column.label};
  // By the bare name of what it refers to, people mean that thing and not its number.
  name.cost =
      column.isReference && column.kind == ValueKind::Number && !hasAnyOf(column.words, lore().identifiers) ? 0.45 : 0;
  name.cost = std::max(name.cost, tableNames_.contains(glued(column.words)) ||
                                          (column.isReference && heads_.contains(glued(column.words)))
                                      ? 0.25
                                      : 0);
  const std::vector<NamePart> parts = partsOfColumn(column, table);
  add(name, column.words, parts);
  if (const Words written = wordsOfName(column.name); written != column.words) {
    add(name, written);
  }
  addSynonyms(name, column.said);
  if (table.key == std::vector{id} && !hasWord(column.words, "id")) {
    add({.kind = NameKind::Column, .table = column.table, .target = id, .cost = 0.3, .text = column.label}, {"id"});
  }
  if (column.kind == ValueKind::Time && !hasAnyOf(column.words, lore().times)) {
    Words dated = column.words;
    std::vector<NamePart> more = parts;
    std::ranges::for_each(more, [](NamePart& part) { part.omission = std::min(part.omission, 0.45); });
    dated.emplace_back("date");
    more.emplace_back();
    add(name, dated, more);
  }
  const auto isAge = [&](int other) { return hasWord(model_.columns[other].words, "age"); };
  if (column.isBirth && !column.isYear && std::ranges::none_of(table.columns, isAge)) {
    add({.kind = NameKind::Age, .table = column.table, .target = id, .cost = 0.1, .text = column.label}, {"age"});
  }
  if (column.isFlag) {
    name.kind = NameKind::Flag;
    add(name, column.words, parts);
    addSynonyms(name, column.said);
  }
  name.kind = NameKind::Code;
  for (const auto& [code, meanings] : column.said.meanings) {
    name.code = code;
    for (const std::string& meaning : meanings) {
      name.text = meaning;
      add(name, wordsOf(meaning));
    }
  }
}

void Vocabulary::addFacets(int table) {
  std::map<std::string, std::vector<int>> columnsByStart;
  for (const int id : model_.tables[table].columns) {
    const Words& words = model_.columns[id].words;
    if (words.size() > 1 && !model_.columns[id].isReference && !isWordOfTable(words[0], model_.tables[table])) {
      columnsByStart[words[0]].push_back(id);
    }
  }
  for (const auto& [word, columns] : columnsByStart) {
    if (columns.size() > 1) {
      add({.kind = NameKind::Facet, .table = table, .target = columns[0], .text = word}, {word});
    }
  }
}

void Vocabulary::addRole(int link) {
  const Link& own = model_.links[link];
  const Table& parent = model_.tables[own.parent];
  Name name{.kind = NameKind::Role, .table = own.child, .target = link, .cost = 0.1, .text = own.label};
  if (own.from.size() == 1) {
    addSynonyms(name, model_.columns[own.from[0]].said);
  }
  if (own.role.empty()) {
    return;
  }
  Words words = own.role;
  std::vector<NamePart> parts(words.size(), {.omission = 0.4});
  for (const std::string& word : parent.words) {
    words.push_back(word);
    parts.push_back({.omission = 0, .suffices = false});
  }
  // What several tables call its rows is a name of the parent itself.
  const auto alike = [&](int other) { return model_.links[other].role == own.role; };
  constexpr std::size_t kMostCompared = 64;
  const std::span siblings = std::span(parent.children).first(std::min(parent.children.size(), kMostCompared));
  const auto first = std::ranges::find_if(siblings, alike);
  if (std::ranges::count_if(siblings, alike) < 2) {
    add(name, words, parts);
  } else if (*first == link) {
    name = {.kind = NameKind::Table, .table = own.parent, .target = own.parent, .cost = 0.05, .text = parent.label};
    add(name, words, parts);
  }
}

void Vocabulary::addMetric(int id) {
  const metric::Definition& definition = model_.metrics[id].definition;
  Name name{.table = model_.metrics[id].table, .target = id};
  std::vector<std::string> spellings = definition.synonyms;
  spellings.insert(spellings.begin(), definition.name);
  for (const std::string& spelling : spellings) {
    name.kind = NameKind::Metric;
    name.text = spelling;
    name.isSynonym = spelling != definition.name;
    Words words = wordsOfName(spelling);
    add(name, words);
    if (wordsOf(spelling) != words) {
      add(name, wordsOf(spelling));
    }
    const bool counts = definition.nature <= metric::Nature::WholeSum && words.size() > 1;
    if (counts && std::erase_if(words, [](const std::string& word) { return lore().counts.contains(word); }) == 1) {
      name.kind = NameKind::Counted;
      add(name, words);
    }
  }
}

int Vocabulary::find(const std::string& word) const {
  const auto found = ids_.find(word);
  return found == ids_.end() ? -1 : found->second;
}

std::span<const int> Vocabulary::withStem(const std::string& stem) const { return listIn(stems_, stem); }

std::span<const int> Vocabulary::startingAs(const std::string& word) const {
  return listIn(starts_, word.substr(0, kLettersOfStart));
}

std::span<const int> Vocabulary::namesWith(int word, int table) const {
  return std::ranges::equal_range(postings_[word], table, {}, [&](int name) { return names_[name].table; });
}

std::shared_ptr<const Routes> Vocabulary::routesAmong(std::vector<int> tables) const {
  constexpr std::size_t kMostKept = 64;
  std::ranges::sort(tables);
  if (!routes_.contains(tables)) {
    if (routes_.size() == kMostKept) {
      routes_.clear();
    }
    routes_.emplace(tables, std::make_shared<const Routes>(model_, tables));
  }
  return routes_.at(tables);
}

}  // namespace coa::reader
