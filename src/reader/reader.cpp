#include "reader/reader.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "reader/interpreter.h"
#include "reader/sql/lowering.h"
#include "reader/syntax/unknown_words.h"
#include "reader/wording.h"
#include "relational/printer.h"
#include "text/names.h"
#include "text/nearest.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

constexpr double kLeastConfidence = 0.3;

std::string inQuotes(const std::vector<std::string>& words) { return '"' + text::joinWords(words, "\", \"") + '"'; }

ColumnRole roleOf(const Model& model, const Query& query, const Term& term) {
  if (term.isAggregated() || term.kind == TermKind::Formula) {
    return ColumnRole::Measure;
  }
  const Column& column = model.columns[term.id];
  if (term.grain > Grain::Year) {
    return hasTerm(query.groups, term) ? ColumnRole::Category : ColumnRole::Attribute;
  }
  if (column.isTime || (column.isMeasure() && !hasTerm(query.groups, term))) {
    return column.isTime ? ColumnRole::Time : ColumnRole::Measure;
  }
  const bool isLabel = hasTerm(query.groups, term) || ((query.grouped || query.limit > 0) &&
                                                       (column.isName || model.tables[column.table].shown.empty()));
  return isLabel ? ColumnRole::Category : ColumnRole::Attribute;
}

// Turns what the words may mean into what the caller is told.
class Verdict {
 public:
  Verdict(const Request& request, Knowledge& knowledge, const Caller& caller)
      : request_(request),
        knowledge_(knowledge),
        caller_(caller),
        model_(knowledge.vocabulary().model()),
        interpreter_(request, knowledge.vocabulary(), caller),
        found_(interpreter_.interpret()),
        language_(*found_.question.language),
        wording_(model_, language_) {}

  Reading give() && {
    reading_.language = language_.code;
    if (found_.candidates.empty()) {
      decline();
    } else if (dropRivalsThatAgree(); isWorthAsking()) {
      askWhich();
    } else {
      accept(found_.candidates[0]);
    }
    reading_.lookUps = interpreter_.values().lookUps();
    reading_.values = interpreter_.values().found();
    return std::move(reading_);
  }

 private:
  void refuse(std::string_view key, std::initializer_list<std::string_view> arguments = {}) {
    reading_.sentence = say(language_, key, arguments);
    reading_.summary = say(*languages().front(), key, arguments);
  }

  // The names that the caller may read, in the tables that the question may be about.
  std::vector<std::string> knownNames() const {
    std::vector<std::string> names;
    const auto add = [&](const std::string& label, const std::vector<std::string>& synonyms) {
      names.push_back(label);
      names.insert(names.end(), synonyms.begin(), synonyms.end());
    };
    for (const int id : found_.tables) {
      const std::vector<int> columns = readableColumns(model_, caller_.catalog, id);
      if (!columns.empty()) {
        add(model_.tables[id].label, model_.tables[id].said.synonyms);
      }
      for (const int column : columns) {
        add(model_.columns[column].label, model_.columns[column].said.synonyms);
        std::ranges::for_each(model_.columns[column].said.meanings,
                              [&](const auto& code) { add(code.first, code.second); });
      }
    }
    if (request_.tier != 2) {
      std::ranges::for_each(model_.metrics,
                            [&](const Metric& metric) { add(metric.definition.name, metric.definition.synonyms); });
    }
    std::ranges::for_each(model_.classes,
                          [&](const DefinedClass& defined) { add(defined.term.label, defined.term.words.synonyms); });
    return names;
  }

  void nameUnknownWords() {
    constexpr std::size_t kMostLookedUp = 2;
    constexpr std::size_t kMostNear = 3;
    std::vector<std::string> nearest;
    for (const std::string& word : reading_.unknownWords | std::views::take(kMostLookedUp)) {
      std::vector<std::string> known = knownNames();
      std::ranges::move(interpreter_.values().valuesLike(word, found_.tables), std::back_inserter(known));
      // With the word itself among them, no name is given that is only the least remote.
      known.push_back(word);
      std::ranges::copy_if(text::nearestNames(word, known, kMostNear + 1), std::back_inserter(nearest),
                           [&](const std::string& name) { return name != word && !hasWord(nearest, name); });
    }
    refuse(interpreter_.values().lookUps().cutShort ? "unknownSoFar" : "unknown", {inQuotes(reading_.unknownWords)});
    reading_.sentence += nearest.empty() ? whatIsKnown() : " " + say(language_, "nearest", {inQuotes(nearest)});
  }

  // Where no name is like the word, the nearest are the columns of the first table that the question names.
  std::string whatIsKnown() const {
    constexpr std::size_t kMostColumns = 10;
    const auto named = std::ranges::find_if(found_.leaves, [](const Leaf& leaf) {
      return leaf.symbol == symbol::Thing && leaf.evidence <= Evidence::Synonym;
    });
    if (named == found_.leaves.end()) {
      return "";
    }
    const int root = named->meaning.frame->root;
    std::vector<std::string> labels;
    for (const int id : readableColumns(model_, caller_.catalog, root)) {
      if (!model_.columns[id].isIdentifier && labels.size() < kMostColumns) {
        labels.push_back(wording_.labelOf(columnTerm(id)));
      }
    }
    return labels.empty() ? "" : " " + say(language_, "knownOf", {wording_.labelOf(rowAt({}, root)), inQuotes(labels)});
  }

  void decline() {
    for (const auto& [begin, end] : found_.leaves.empty() && found_.isTooComplex
                                        ? std::vector<std::pair<int, int>>()
                                        : unknownSpans(found_.question, found_.leaves)) {
      reading_.unknownWords.emplace_back(found_.question.textOf(begin, end));
    }
    std::vector<int> names;
    for (int id = 0; id < std::ssize(found_.leaves); ++id) {
      const Leaf& leaf = found_.leaves[id];
      const auto covers = [&](const Leaf& other) {
        return !other.target.empty() && other.begin <= leaf.begin && other.end >= leaf.end &&
               std::tuple(leaf.end - leaf.begin, other.price.cost, &other) <
                   std::tuple(other.end - other.begin, leaf.price.cost, &leaf);
      };
      if (std::ranges::none_of(found_.leaves, covers)) {
        names.push_back(id);
      }
    }
    const std::string understood = evidenceOf(names);
    reading_.words = understood.empty() ? say(language_, "nothingRead") : say(language_, "partlyRead", {understood});
    reading_.rationale = say(language_, "declined");
    if (found_.question.tokens.empty()) {
      refuse("empty");
    } else if (found_.unknownDimension) {
      refuse("dimension", {*found_.unknownDimension});
    } else if (!reading_.unknownWords.empty()) {
      nameUnknownWords();
    } else {
      refuse(found_.isTooComplex     ? "tooComplex"
             : found_.needsSelection ? "noSelection"
             : found_.needsEarlier   ? "noEarlier"
                                     : "unconnected");
    }
  }

  bool isTied(const Candidate& candidate) const { return reader::isTied(candidate, found_.candidates[0]); }

  // Readings that are all far-fetched are no choice.
  bool isWorthAsking() const {
    constexpr double kFarFetched = 1.2;
    const std::vector<Candidate>& all = found_.candidates;
    const auto isLikely = [&](const Candidate& own) { return isTied(own) && own.price.doubt < kFarFetched; };
    return all.size() > 1 && isTied(all[1]) && (request_.tier || std::ranges::any_of(all, isLikely));
  }

  // Nothing, when the rows cannot be had in the time for look-ups.
  std::optional<std::string> digestOf(const Query& query) {
    try {
      Statement statement{model_, knowledge_.library(), caller_.catalog, request_};
      return interpreter_.values().digestOf(relational::printSql(lower(statement, query).select));
    } catch (const Inexpressible&) {
      return std::nullopt;
    } catch (const base::Error&) {
      return std::nullopt;
    }
  }

  // Readings that give the same rows leave nothing to choose.
  void dropRivalsThatAgree() {
    std::vector<Candidate>& all = found_.candidates;
    const auto tied = std::ranges::count_if(all, [&](const Candidate& candidate) { return isTied(candidate); });
    const std::optional<std::string> digest =
        request_.mayRun && tied > 1 && tied <= static_cast<int>(kMostChoices) ? digestOf(all[0].query) : std::nullopt;
    if (digest && std::all_of(all.begin() + 1, all.begin() + tied,
                              [&](const Candidate& rival) { return digestOf(rival.query) == digest; })) {
      all.erase(all.begin() + 1, all.begin() + tied);
      all[0].price.doubt += 0.2;
      rivalsAgree_ = true;
    }
  }

  void askWhich() {
    for (const Candidate& candidate : found_.candidates | std::views::take(kMostChoices)) {
      if (isTied(candidate)) {
        const Term& first = candidate.query.outputs.back();
        const std::optional<std::string> description =
            first.kind == TermKind::Metric ? model_.metrics[first.id].definition.description : std::nullopt;
        reading_.choices.push_back(wording_.ofQuery(candidate.query) + (description ? " (" + *description + ")" : ""));
      }
    }
    std::string list;
    for (std::size_t i = 0; i < reading_.choices.size(); ++i) {
      list += (i == 0 ? "(" : "; (") + std::to_string(i + 1) + ") " + reading_.choices[i];
    }
    reading_.outcome = Outcome::Ambiguous;
    reading_.tier = usesMetrics(found_.candidates[0].query) ? 1 : 2;
    reading_.words = list;
    reading_.sentence = say(language_, "choose", {list});
    reading_.rationale = say(language_, "equallyLikely", {std::to_string(reading_.choices.size())});
    reading_.confidence = 1.0 / static_cast<double>(reading_.choices.size() + 2);
    reading_.summary = std::to_string(reading_.choices.size()) + " readings fit equally well";
  }

  std::string evidenceOf(const std::vector<int>& leaves) const {
    constexpr std::string_view kKeys[] = {"",       "byName",    "bySynonym", "byValue",    "byCode",
                                          "byForm", "byRelated", "byVerb",    "bySpelling", ""};
    std::vector<std::string> lines;
    for (const int id : leaves) {
      const Leaf& leaf = found_.leaves[id];
      const bool isCorrected = std::ranges::any_of(
          std::span(found_.question.tokens).subspan(leaf.begin, leaf.end - leaf.begin), &Token::isCorrected);
      const std::string_view key = leaf.target.empty()
                                       ? (leaf.evidence == Evidence::Verb ? "asLink" : "")
                                       : kKeys[static_cast<int>(isCorrected ? Evidence::Spelling : leaf.evidence)];
      if (!key.empty()) {
        lines.push_back(say(language_, key, {found_.question.textOf(leaf.begin, leaf.end), leaf.target}));
      }
    }
    return text::joinWords(lines, " ");
  }

  double confidenceOf(const Candidate& best) {
    const double lead = found_.candidates.size() > 1 ? found_.candidates[1].price.cost - best.price.cost : kClearLead;
    const auto slips = static_cast<double>(std::ranges::count_if(found_.question.tokens, &Token::isCorrected));
    // A reading that is dear for its joins and constructions alone is more often wrong too.
    const double strain = std::max(0.0, best.price.cost - (usesMetrics(best.query) ? 1.4 : 1.05));
    const double doubt = best.price.doubt + 0.25 * slips + 1.2 * strain + 1.5 * std::max(0.0, kClearLead - lead) +
                         (interpreter_.values().lookUps().cutShort ? 0.3 : 0);
    return std::round(95 * std::exp(-1.2 * doubt)) / 100;
  }

  void accept(const Candidate& best) {
    const Query& query = best.query;
    const std::string said = wording_.ofQuery(query);
    reading_.words = say(language_, "reading", {said});
    reading_.words[0] =
        text::isAscii(reading_.words.substr(0, 1)) ? text::toUpper(reading_.words.substr(0, 1))[0] : reading_.words[0];
    constexpr double kChosen = 0.9;
    reading_.confidence = found_.isChosen ? kChosen : confidenceOf(best);
    reading_.rationale = evidenceOf(best.leaves) + " " + say(language_, "allWordsUsed") +
                         (rivalsAgree_ ? " " + say(language_, "rivalsAgree") : "");
    reading_.tier = usesMetrics(query) ? 1 : 2;
    if (request_.tier == 1 && reading_.tier != 1) {
      reading_.confidence = 0;
      refuse("noMetric");
      return;
    }
    if (reading_.confidence < kLeastConfidence && !request_.tier) {
      refuse("unsure", {said});
      return;
    }
    try {
      Statement statement{model_, knowledge_.library(), caller_.catalog, request_};
      const Lowered lowered = lower(statement, query);
      reading_.query = lowered.select;
      for (const Term& term : lowered.columns) {
        reading_.columns.push_back({wording_.labelOf(term), roleOf(model_, query, term)});
      }
      if (const std::vector<relational::Output>& outputs = lowered.select->as<relational::Select>()->outputs;
          outputs.size() != lowered.columns.size()) {
        reading_.columns.clear();
        std::ranges::for_each(outputs,
                              [&](const relational::Output& output) { reading_.columns.push_back({output.name}); });
      }
    } catch (const Inexpressible& failure) {
      reading_.confidence = 0;
      refuse("inexpressible", {failure.why});
      return;
    }
    reading_.outcome = Outcome::Understood;
    reading_.meaning = std::make_shared<const Query>(query);
    reading_.singleRow = query.asksWhether ||
                         (query.grouped && (query.groups.empty() || query.outputs[0].overGroups != Aggregate::None));
    reading_.summary = &language_ == languages().front() ? said : Wording(model_, *languages().front()).ofQuery(query);
  }

  const Request& request_;
  Knowledge& knowledge_;
  const Caller& caller_;
  const Model& model_;
  Interpreter interpreter_;
  Interpretation found_;
  const Language& language_;
  Wording wording_;
  Reading reading_;
  bool rivalsAgree_ = false;
};

}  // namespace

Knowledge::Knowledge(metric::Library& library) : library_(library) {}

Knowledge::~Knowledge() = default;

const Vocabulary& Knowledge::vocabulary() {
  if (!vocabulary_) {
    vocabulary_ = std::make_unique<Vocabulary>(library_.version());
  }
  return *vocabulary_;
}

Reading read(const Request& request, Knowledge& knowledge, const Caller& caller) {
  return Verdict(request, knowledge, caller).give();
}

}  // namespace coa::reader
