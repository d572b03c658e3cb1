#include "reader/syntax/naming.h"

#include <algorithm>
#include <bit>
#include <map>
#include <ranges>

#include "base/cancellation.h"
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

struct Match {
  int begin = 0;
  int end = 0;
  int name = 0;
  double cost = 0;
  Evidence evidence = Evidence::Name;
  bool isGeneric = true;
};

class NameFinder {
 public:
  NameFinder(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
             const std::vector<Leaf>& common)
      : question_(question),
        options_(options),
        vocabulary_(vocabulary),
        fillers_(question.size()),
        joiners_(question.size()) {
    const int joiner = grammarOf(*question.language).find("And");
    for (const Leaf& leaf : common) {
      joiners_[leaf.begin] = joiners_[leaf.begin] || leaf.symbol == joiner;
      if (leaf.symbol == symbol::Skip && !question.tokens[leaf.begin].isSymbol) {
        fillers_[leaf.begin].push_back(leaf.end);
      }
    }
    for (int at = 0; at < question.size(); ++at) {
      if (lore().connectives.contains(question.tokens[at].key)) {
        fillers_[at].push_back(at + 1);
      }
    }
  }

  std::vector<Match> find(const std::vector<int>& tables) && {
    for (int begin = 0; begin < question_.size(); ++begin) {
      std::set<int> names;
      for (const WordOption& option : options_[begin]) {
        for (const int table : tables) {
          const std::span<const int> own = vocabulary_.namesWith(option.words[0], table);
          names.insert(own.begin(), own.end());
        }
      }
      for (const int name : names) {
        extend({.begin = begin, .end = begin, .name = name, .cost = vocabulary_.names()[name].cost}, 0, 0);
      }
    }
    return std::move(matches_);
  }

 private:
  // `used` has a bit for each part of the name, and `gap` counts the fillers since the last.
  void extend(const Match& match, unsigned used, int gap) {
    base::checkpoint();
    if (match.end == question_.size()) {
      return;
    }
    const Name& name = vocabulary_.names()[match.name];
    for (const WordOption& option : options_[match.end]) {
      Match longer = match;
      if (const std::optional<unsigned> now = take(name, option, used, gap, longer)) {
        record(name, longer, *now);
        extend(longer, *now, 0);
      }
    }
    if (used != 0 && gap < 2 && std::popcount(used) < std::ssize(name.parts)) {
      for (const int end : fillers_[match.end]) {
        Match longer = match;
        longer.end = end;
        extend(longer, used, gap + 1);
      }
    }
  }

  std::optional<unsigned> take(const Name& name, const WordOption& option, unsigned used, int gap, Match& match) const {
    // "number of contestants" is no contestant number.
    const bool countsIt = gap > 0 && lore().counts.contains(question_.tokens[match.begin].key);
    if ((countsIt && name.kind == NameKind::Column && !vocabulary_.model().columns[name.target].isMeasure()) ||
        (option.evidence == Evidence::Verb && name.kind != NameKind::Table && name.kind != NameKind::Role) ||
        (gap > 0 && name.kind == NameKind::Role && !name.isSynonym)) {
      return std::nullopt;
    }
    for (const int word : option.words) {
      unsigned part = 0;
      while (part < name.parts.size() && (name.parts[part].word != word || (used >> part & 1U) != 0)) {
        ++part;
      }
      if (part == name.parts.size()) {
        return std::nullopt;
      }
      // Words change places around "of", and seldom otherwise.
      const bool isBackwards = used >> part != 0;
      match.cost += isBackwards ? (gap > 0 ? (name.kind == NameKind::Table ? 0.5 : 0.02) : 0.3)
                    : gap > 0 && used != 0 && name.kind == NameKind::Table ? 0.4
                                                                           : 0;
      used |= 1U << part;
      match.isGeneric = match.isGeneric && lore().generic.contains(vocabulary_.word(word));
    }
    match.end = option.end;
    match.cost += option.cost;
    match.evidence = std::max(match.evidence, option.evidence);
    return used;
  }

  bool joinsList(int at) const { return at < question_.size() && joiners_[at]; }

  static bool isNamePart(const std::string& word) {
    return std::ranges::any_of(lore().nameParts, [&](const std::string& part) { return part == word + "name"; });
  }

  // The "name" of "first and last name" serves both.
  bool isSaidLater(int word, int end) const {
    constexpr int kFurthest = 7;
    for (int at = end + 2; joinsList(end) && at < std::min(question_.size(), end + kFurthest); ++at) {
      if (question_.tokens[at].key == vocabulary_.word(word)) {
        return !joinsList(at - 1) &&
               (joinsList(at - 2) || (at > end + 2 && !fillers_[at - 2].empty() && joinsList(at - 3)));
      }
    }
    return false;
  }

  void record(const Name& name, Match match, unsigned used) {
    constexpr double kDearest = 1.0;
    constexpr double kShared = 0.08;
    bool suffices = false;
    for (unsigned part = 0; part < name.parts.size(); ++part) {
      const bool isUsed = (used >> part & 1U) != 0;
      suffices |= isUsed && name.parts[part].suffices;
      const double omission = isUsed ? 0 : name.parts[part].omission;
      match.cost += omission > kShared && isSaidLater(name.parts[part].word, match.end) ? kShared : omission;
    }
    // "the first" is no first name, and "the names and ids of clubs" are not what refers to a club.
    const Token& first = question_.tokens[match.begin];
    if (name.kind == NameKind::Column && match.cost > 0.25 && match.end == match.begin + 1 && isNamePart(first.key)) {
      return;
    }
    if (name.kind == NameKind::Column && vocabulary_.model().columns[name.target].isReference && match.begin > 0 &&
        match.end > match.begin + 2 && lore().identifiers.contains(first.key) && joinsList(match.begin - 1)) {
      match.cost += 0.6;
    }
    const bool endsOpen = lore().connectives.contains(question_.tokens[match.begin].key) &&
                          match.end > match.begin + 1 &&
                          vocabulary_.word(name.parts[0].word) != question_.tokens[match.begin].key;
    // A metric is a promise, and only its own names keep it.
    const bool isLoose = name.kind == NameKind::Metric && match.evidence > Evidence::Form;
    if (suffices && !endsOpen && !isLoose && match.cost <= kDearest && question_.keepsQuotes(match.begin, match.end)) {
      matches_.push_back(match);
    }
  }

  const Question& question_;
  const WordOptions& options_;
  const Vocabulary& vocabulary_;
  std::vector<std::vector<int>> fillers_;
  std::vector<bool> joiners_;
  std::vector<Match> matches_;
};

Frame namedFrame(const Model& model, const Name& name, bool isGeneric) {
  Frame frame{.root = name.table};
  const Table& table = model.tables[name.table];
  switch (name.kind) {
    case NameKind::Table:
    case NameKind::Counted:
      return thingOf(name.table);
    case NameKind::Class:
      frame = thingOf(name.table);
      frame.conditions.push_back({.kind = ConditionKind::InClass, .subject = {.id = name.target}});
      break;
    case NameKind::Role:
      frame = thingOf(model.links[name.target].parent);
      frame.port = Path(1, downward(name.target));
      frame.conditions.push_back(presenceAt(frame.port));
      break;
    case NameKind::Metric:
      frame.outputs = {{.kind = TermKind::Metric, .id = name.target}};
      break;
    case NameKind::Column:
      frame.outputs = {columnTerm(name.target)};
      frame.outputs[0].isTally = model.columns[name.target].words == Words{"total"};
      break;
    case NameKind::Age:
      frame.outputs = {columnTerm(name.target)};
      frame.outputs[0].grain = Grain::Age;
      break;
    case NameKind::Shown:
      std::ranges::transform(table.shown, std::back_inserter(frame.outputs), columnTerm);
      break;
    case NameKind::Facet:
      for (const int column : table.columns) {
        if (model.columns[column].words.size() > 1 && model.columns[column].words[0] == name.text) {
          frame.outputs.push_back(columnTerm(column));
        }
      }
      break;
    case NameKind::Flag:
      return valueFrame(model, name.target, {"true"});
    case NameKind::Code:
      return valueFrame(model, name.target, {name.code});
  }
  std::ranges::for_each(frame.outputs, [&](Term& output) { output.isGeneric = isGeneric && output.isPlain(); });
  return frame;
}

std::string targetOfName(const Model& model, const Name& name) {
  switch (name.kind) {
    case NameKind::Metric:
      return model.metrics[name.target].definition.name;
    case NameKind::Class:
      return model.classes[name.target].term.label;
    case NameKind::Role:
      return targetOf(model, model.links[name.target].from[0]);
    case NameKind::Column:
    case NameKind::Age:
    case NameKind::Flag:
      return targetOf(model, name.target);
    case NameKind::Code:
      return targetOf(model, name.target) + " = " + name.code;
    default:
      return model.tables[name.table].name.name;
  }
}

int symbolOf(NameKind kind) {
  if (kind == NameKind::Flag || kind == NameKind::Code) {
    return symbol::Value;
  }
  return kind == NameKind::Facet                                ? symbol::Facet
         : kind == NameKind::Metric || kind >= NameKind::Column ? symbol::Field
                                                                : symbol::Thing;
}

// Where a metric and a column have one name, the metric is meant.
double surchargeFor(NameKind kind) {
  return kind == NameKind::Metric ? -0.15 : kind == NameKind::Counted ? 0.15 : kind == NameKind::Flag ? 0.05 : 0;
}

void addLeaves(const Question& question, const Vocabulary& vocabulary, const Match& match, Price surcharge,
               std::vector<Leaf>& leaves) {
  const Model& model = vocabulary.model();
  const Name& name = vocabulary.names()[match.name];
  const Token& last = question.tokens[match.end - 1];
  Leaf leaf{match.begin,
            match.end,
            symbolOf(name.kind),
            {},
            Price{match.cost, match.cost * 0.6} + surcharge,
            match.evidence,
            targetOfName(model, name)};
  leaf.evidence = std::max(leaf.evidence, name.kind == NameKind::Code ? Evidence::Code
                                          : name.isSynonym            ? Evidence::Synonym
                                                                      : Evidence::Name);
  leaf.price.cost += surchargeFor(name.kind);
  const bool isInflected = match.evidence == Evidence::Form || match.evidence == Evidence::Verb;
  // "reports to" is a verb as it stands.
  const bool isPhrasal = name.kind == NameKind::Role && match.evidence <= Evidence::Form && !name.isSynonym &&
                         hasAnyOf(model.columns[model.links[name.target].from[0]].words, lore().connectives);
  if (last.quote >= 0 && match.evidence > Evidence::Synonym) {
    return;
  }
  if (name.kind == NameKind::Table || name.kind == NameKind::Role) {
    Leaf via = leaf;
    via.symbol = isInflected || isPhrasal ? symbol::Via : symbol::NounVia;
    via.meaning.words.sense.traits = Verb | Relating | (isInflected && !isOngoingForm(last.folded) ? Participle : 0U);
    (name.kind == NameKind::Table ? via.meaning.words.viaTable : via.meaning.words.viaLink) = name.target;
    via.meaning.words.sense.traits |= match.evidence == Evidence::Verb && name.kind == NameKind::Table ? Dated : 0U;
    via.price.doubt /= 2;
    leaves.push_back(std::move(via));
  }
  const bool isPassiveRole = name.kind == NameKind::Role && isInflected && isPastForm(last.folded);
  if (match.evidence != Evidence::Verb && !isPhrasal && !isPassiveRole) {
    Frame frame = namedFrame(model, name, match.isGeneric);
    frame.isPlural = last.folded != last.key;
    frame.isVerbal = isInflected || isPastForm(last.folded) || lore().connectives.contains(last.key);
    frame.isLoose =
        match.cost > 0.2 || (name.kind == NameKind::Column && match.cost > 0 && model.columns[name.target].unit);
    frame.isParticiple = isPastForm(last.folded) && match.end == match.begin + 1;
    leaf.meaning = meaningOf(std::move(frame));
    leaf.price.cost += isInflected && leaf.symbol == symbol::Thing ? 0.3 : 0;
    leaves.push_back(std::move(leaf));
  }
}

// Says that a flag is false, or that a time is missing.
Leaf denialOf(const Model& model, int column, int at) {
  const bool isFlag = model.columns[column].kind == ValueKind::Boolean;
  Frame frame = valueFrame(model, column, {"false"});
  if (!isFlag) {
    frame.conditions.back() = {
        .kind = ConditionKind::Test, .negated = true, .subject = columnTerm(column), .op = Op::Known};
  }
  return {at,
          at + 1,
          symbol::Value,
          meaningOf(std::move(frame)),
          {isFlag ? 0.25 : 0.45, 0.15},
          Evidence::Related,
          targetOf(model, column) + (isFlag ? " = false" : " IS NULL")};
}

// "inactive" and "unpaid", where a flag or the time of an event is named for the opposite.
void addDenials(const Question& question, const Vocabulary& vocabulary, const std::vector<int>& tables, int at,
                std::vector<Leaf>& leaves) {
  const Token& token = question.tokens[at];
  const auto prefix = std::ranges::find_if(lore().denials, [&](const std::string& own) {
    return token.key.size() > own.size() + 3 && token.key.starts_with(own);
  });
  if (token.quote >= 0 || prefix == lore().denials.end() || vocabulary.find(token.key) >= 0) {
    return;
  }
  const std::string rest = token.key.substr(prefix->size());
  const Model& model = vocabulary.model();
  for (const int word : vocabulary.withStem(stemOf(rest, *question.language))) {
    for (const int id : vocabulary.namesWith(word)) {
      const Name& name = vocabulary.names()[id];
      if ((name.kind != NameKind::Flag && name.kind != NameKind::Column) ||
          std::ranges::count(tables, name.table) == 0) {
        continue;
      }
      const Column& column = model.columns[name.target];
      const auto says = std::ranges::count_if(name.parts, [&](const NamePart& part) {
        return part.suffices && !lore().times.contains(vocabulary.word(part.word));
      });
      const bool isFlag =
          name.kind == NameKind::Flag && column.kind == ValueKind::Boolean && vocabulary.word(word) == rest;
      if (says == 1 && (isFlag || (column.kind == ValueKind::Time && isPastForm(rest)))) {
        leaves.push_back(denialOf(model, name.target, at));
      }
    }
  }
}

// A table's own name is no piece of a time's name, and hardly of a figure's elsewhere: "payments" are no "paid at", and
// "guests" no "max guests". A column that counts them is another matter.
bool yieldsToTable(const Match& match, const std::vector<Match>& matches, const Vocabulary& vocabulary) {
  const Name& name = vocabulary.names()[match.name];
  if (name.kind != NameKind::Column || match.cost < name.cost + 0.1) {
    return false;
  }
  const Column& column = vocabulary.model().columns[name.target];
  return std::ranges::any_of(matches, [&](const Match& other) {
    const Name& rival = vocabulary.names()[other.name];
    return rival.kind == NameKind::Table && other.begin == match.begin && other.end == match.end && other.cost < 0.05 &&
           (column.isTime ||
            (column.isMeasure() && rival.table != name.table && !hasAnyOf(column.words, lore().additive)));
  });
}

// Of the names that the same tokens may be, those that fit about as well as the best.
std::vector<Match> likeliest(std::vector<Match> matches, const Vocabulary& vocabulary, std::set<int>& mentioned) {
  std::map<std::pair<int, int>, std::vector<Match>> bySpan;
  std::ranges::stable_sort(matches, {}, &Match::cost);
  for (const Match& match : matches) {
    bySpan[{match.begin, match.end}].push_back(match);
  }
  matches.clear();
  for (const auto& [span, rivals] : bySpan) {
    const int first = vocabulary.names()[rivals[0].name].table;
    bool isAlone = true;
    for (const Match& match : rivals) {
      const Name& name = vocabulary.names()[match.name];
      if (match.cost <= rivals[0].cost + 0.75) {
        matches.push_back(match);
      }
      const bool isClose = match.cost <= rivals[0].cost + 0.25;
      if (isClose && name.kind <= NameKind::Counted) {
        mentioned.insert(name.kind == NameKind::Role ? vocabulary.model().links[name.target].parent : name.table);
      }
      isAlone = isAlone && (!isClose || name.table == first);
    }
    if (isAlone && !rivals[0].isGeneric) {
      mentioned.insert(first);
    }
  }
  return matches;
}

}  // namespace

std::string targetOf(const Model& model, int column) {
  return model.tables[model.columns[column].table].name.name + "." + model.columns[column].name;
}

Frame valueFrame(const Model& model, int column, const std::vector<std::string>& stored) {
  Frame frame = thingOf(model.columns[column].table);
  Condition test{.kind = ConditionKind::Test, .subject = columnTerm(column)};
  for (const std::string& value : stored) {
    test.values.push_back({.text = value});
  }
  frame.conditions.push_back(std::move(test));
  frame.isValue = true;
  return frame;
}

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

std::vector<Leaf> nameLeaves(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                             const std::vector<int>& tables, const std::vector<Leaf>& common,
                             std::set<int>& mentioned) {
  const std::vector<Match> matches =
      likeliest(NameFinder(question, options, vocabulary, common).find(tables), vocabulary, mentioned);
  std::vector<Leaf> leaves;
  for (const Match& match : matches) {
    const Name& name = vocabulary.names()[match.name];
    const bool isRemote = name.kind > NameKind::Counted && !mentioned.contains(name.table);
    // The longest name wins.
    const bool isInside = std::ranges::any_of(matches, [&](const Match& other) {
      return other.cost < 0.1 && other.begin <= match.begin && other.end >= match.end &&
             other.end - other.begin > match.end - match.begin;
    });
    const bool isShadowed = name.kind == NameKind::Column && std::ranges::any_of(matches, [&](const Match& other) {
                              return other.begin == match.begin && other.end == match.end &&
                                     vocabulary.names()[other.name].kind == NameKind::Metric;
                            });
    const bool yields = yieldsToTable(match, matches, vocabulary);
    if (!yields || !vocabulary.model().columns[name.target].isTime) {
      addLeaves(question, vocabulary, match,
                {(isRemote ? 0.05 : 0) + (isInside ? 0.15 : 0) + (isShadowed ? 0.25 : 0), yields ? 0.8 : 0}, leaves);
    }
  }
  for (int at = 0; at < question.size(); ++at) {
    addDenials(question, vocabulary, tables, at, leaves);
  }
  return leaves;
}

}  // namespace coa::reader
