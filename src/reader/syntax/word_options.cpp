#include "reader/syntax/word_options.h"

#include <algorithm>
#include <map>
#include <ranges>

#include "reader/limits.h"

namespace coa::reader {
namespace {

void addOption(const Vocabulary& vocabulary, const Words& words, WordOption option, std::vector<WordOption>& options) {
  for (const std::string& word : words) {
    option.words.push_back(vocabulary.find(word));
  }
  if (std::ranges::count(option.words, -1) == 0) {
    options.push_back(std::move(option));
  }
}

void addRelatedWords(const Vocabulary& vocabulary, const std::string& key, int end, std::vector<WordOption>& options) {
  for (const auto& [list, cost] : {std::pair(&lore().synonyms, 0.3), std::pair(&lore().translations, 0.15)}) {
    if (const auto found = list->find(key); found != list->end()) {
      double later = 0;
      for (const Words& words : found->second) {
        addOption(vocabulary, words, {end, {}, cost + later, Evidence::Related}, options);
        for (const int word : list == &lore().translations && words.size() == 1 ? vocabulary.withStem(stemOf(words[0]))
                                                                                : std::span<const int>()) {
          options.push_back({end, {word}, cost + later + 0.15, Evidence::Related});
        }
        later = list == &lore().translations ? 0.1 : 0;
      }
    }
  }
  if (const auto full = lore().abbreviations.find(key); full != lore().abbreviations.end()) {
    addOption(vocabulary, full->second, {end, {}, 0.05, Evidence::Form}, options);
  }
}

void addForms(const Vocabulary& vocabulary, const Token& token, int end, std::vector<WordOption>& options) {
  for (const int word : vocabulary.withStem(token.stem)) {
    if (vocabulary.word(word) != token.key) {
      options.push_back({end, {word}, 0.2, Evidence::Form});
    }
  }
  // A catalog that writes the word out may mean something else by the same letters.
  if (const auto forms = lore().shortForms.find(token.stem);
      forms != lore().shortForms.end() && vocabulary.find(token.key) < 0) {
    for (const std::string& form : forms->second) {
      addOption(vocabulary, {form}, {end, {}, 0.2, Evidence::Related}, options);
    }
  }
  if (const auto event = lore().events.find(token.stem); event != lore().events.end()) {
    double cost = 0.25;
    for (const std::string& noun : event->second) {
      addOption(vocabulary, {noun}, {end, {}, std::exchange(cost, 0.35), Evidence::Verb}, options);
    }
  }
}

// Words that several tokens are most of, or that are short for them. `key` is the tokens without spaces.
void addJoinedForms(const Vocabulary& vocabulary, std::span<const Token> tokens, const std::string& key, int end,
                    std::vector<WordOption>& options) {
  if (tokens[0].isSyllable) {
    for (const std::string& ending : lore().times) {
      addOption(vocabulary, {key + ending}, {end, {}, 0.2, Evidence::Form}, options);
    }
    return;
  }
  for (const int word : key.size() > 7 ? vocabulary.startingAs(key) : std::span<const int>()) {
    if (const std::string& own = vocabulary.word(word);
        own.starts_with(key) && own.size() > key.size() && own.size() <= key.size() + 2) {
      options.push_back({end, {word}, 0.1, Evidence::Synonym});
    }
  }
  // "signed up"
  if (tokens.size() == 2 && tokens[0].stem != tokens[0].key && tokens[1].key.size() <= 3) {
    addOption(vocabulary, {tokens[0].stem + tokens[1].key}, {end, {}, 0.1, Evidence::Form}, options);
  }
  // "words per minute"
  if (tokens.size() == 3 && tokens[0].key.size() > 2 && lore().connectives.contains(tokens[1].key)) {
    const std::string initials = {tokens[0].key[0], tokens[1].key[0], tokens[2].key[0]};
    if (!lore().dictionary.contains(initials) && initials.find_first_of("aeiu") == std::string::npos) {
      addOption(vocabulary, {initials}, {end, {}, 0.4, Evidence::Form}, options);
    }
  }
}

}  // namespace

WordOptions wordOptions(const Question& question, const Vocabulary& vocabulary) {
  constexpr int kMostWords = 3;
  constexpr int kMostSyllables = 12;

  WordOptions options(question.size());
  for (int begin = 0; begin < question.size(); ++begin) {
    const Token& first = question.tokens[begin];
    std::string key;

    const int last = std::min(question.size(), begin + (first.isSyllable ? kMostSyllables : kMostWords));
    for (int end = begin + 1; end <= last && !question.tokens[end - 1].isSymbol; ++end) {
      key += question.tokens[end - 1].key;

      const bool isCorrected = question.tokens[end - 1].isCorrected;
      addOption(vocabulary, {key}, {end, {}, 0, isCorrected ? Evidence::Synonym : Evidence::Name}, options[begin]);
      addRelatedWords(vocabulary, key, end, options[begin]);
      if (end == begin + 1 && first.stem != key && question.language != languages().front() &&
          !lore().translations.contains(key)) {
        addRelatedWords(vocabulary, first.stem, end, options[begin]);
      }
      if (end > begin + 1) {
        addJoinedForms(vocabulary, std::span(question.tokens).subspan(begin, end - begin), key, end, options[begin]);
      }
    }
    if (!first.isSyllable && !first.isSymbol) {
      addForms(vocabulary, first, begin + 1, options[begin]);
    }
  }
  return options;
}

std::vector<int> tablesInScope(const WordOptions& options, const Vocabulary& vocabulary, const std::set<int>& given) {
  constexpr std::size_t kMostNames = 300;
  const Model& model = vocabulary.model();
  std::map<int, double> scores;
  const auto credit = [&](std::span<const int> names, double weight) {
    for (const int id : names.size() > kMostNames ? std::span<const int>() : names) {
      const Name& name = vocabulary.names()[id];
      scores[name.table] += weight / static_cast<double>(name.parts.size() * name.parts.size());
    }
  };
  for (int table = 0; model.tables.size() <= limits::kTablesInScope && table < std::ssize(model.tables); ++table) {
    scores[table] = 1;
  }
  for (const WordOption& option :
       scores.empty() ? std::views::join(std::span(options)) : std::views::join(std::span(options).first(0))) {
    for (const int word : option.words) {
      credit(vocabulary.titlesWith(word), 4 * (1 - option.cost));
      credit(vocabulary.namesWith(word), 1.0 / static_cast<double>(vocabulary.namesWith(word).size()));
    }
  }
  std::ranges::for_each(given, [&](int table) { scores[table] += 100; });
  std::vector<int> tables;
  std::ranges::transform(scores, std::back_inserter(tables), [](const auto& entry) { return entry.first; });
  if (model.tables.size() <= limits::kTablesInScope) {
    return tables;
  }
  std::ranges::stable_sort(tables, std::greater(), [&](int table) { return scores[table]; });
  tables.resize(std::min(tables.size(), limits::kTablesInScope / 3));
  const auto add = [&](int table) {
    if (tables.size() < limits::kTablesInScope && std::ranges::count(tables, table) == 0) {
      tables.push_back(table);
    }
  };
  for (std::size_t i = 0; i < tables.size() && tables.size() < limits::kTablesInScope; ++i) {
    const Table& table = model.tables[tables[i]];
    std::ranges::for_each(table.parents, [&](int link) { add(model.links[link].parent); });
    std::ranges::for_each(table.children | std::views::take(limits::kTablesInScope / 4),
                          [&](int link) { add(model.links[link].child); });
  }
  return tables;
}

}  // namespace coa::reader
