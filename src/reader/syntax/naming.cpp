#include "reader/syntax/naming.h"

#include <algorithm>
#include <map>

#include "reader/syntax/name_matches.h"

namespace coa::reader {
namespace {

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
      frame.outputs[0].isTally = lore().totals.contains(glued(model.columns[name.target].words));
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

// The one time of rows that link two things, such as a "work date", says what those rows record.
bool datesLinks(const Model& model, int column) {
  const Column& own = model.columns[column];
  const Table& table = model.tables[own.table];
  return own.isTime && !own.isOwnTime && table.parents.size() > 1 && table.children.empty() && table.shown.empty() &&
         std::ranges::count_if(table.columns, [&](int id) { return model.columns[id].isTime; }) == 1;
}

// "fuel" is what a "fuel log" measures, and not one of its rows.
bool namesWhatIsLogged(const Model& model, const Name& name, const Token& last) {
  const Words& words = model.tables[name.table].words;
  return name.kind == NameKind::Table && !name.isSynonym && words.size() == 2 && lore().logEndings.contains(words[1]) &&
         last.folded == words[0] && !lore().additive.contains(words[0]);
}

// `time` is the leaf of a word for such a column: "worked".
void addVerbOfRows(const Model& model, const Name& name, const Leaf& time, Price surcharge, std::vector<Leaf>& leaves) {
  if (name.kind == NameKind::Column && time.evidence == Evidence::Form && datesLinks(model, name.target)) {
    leaves.push_back({time.begin,
                      time.end,
                      symbol::Via,
                      {.words = {.sense = {.traits = Verb | Relating}, .viaTable = name.table}},
                      Price{0.3, 0.1} + surcharge,
                      Evidence::Verb,
                      model.tables[name.table].name.name});
  }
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
  addVerbOfRows(model, name, leaf, surcharge, leaves);
  const bool isPassiveRole = name.kind == NameKind::Role && isInflected && isPastForm(last.folded);
  if (match.evidence != Evidence::Verb && !isPhrasal && !isPassiveRole && !namesWhatIsLogged(model, name, last)) {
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
  const bool isFlag = model.columns[column].isFlag;
  Frame frame = valueFrame(model, column, {"false"});
  // Any other flag is compared with its own spelling of true, once that is known.
  frame.conditions.back().negated = model.columns[column].kind != ValueKind::Boolean;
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
          name.kind == NameKind::Flag && column.kind != ValueKind::Time && vocabulary.word(word) == rest;
      const bool isEvent =
          column.kind == ValueKind::Time && isPastForm(rest) && !hasAnyOf(column.words, lore().deadlines);
      if (says == 1 && (isFlag || isEvent)) {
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

std::vector<Leaf> nameLeaves(const Question& question, const WordOptions& options, const Vocabulary& vocabulary,
                             const std::vector<int>& tables, const std::vector<Leaf>& common,
                             std::set<int>& mentioned) {
  const std::vector<Match> matches =
      likeliest(matchNames(question, options, vocabulary, tables, common), vocabulary, mentioned);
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
