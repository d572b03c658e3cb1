#include "ask/model/evidence.h"

#include <algorithm>

#include "ask/model/question_values.h"
#include "ask/results.h"
#include "ask/tokens.h"
#include "text/names.h"
#include "text/split.h"
#include "text/words.h"

namespace coa::ask {
namespace {

// In hundredths. docs/questions.md has them as a table.
constexpr int kPassedChecks = 60;
constexpr int kNamedTables = 10;
constexpr int kUnnamedTables = -5;
constexpr int kValuesKept = 10;
constexpr int kValuesAssumed = -15;
constexpr int kWordsGuessed = -5;
constexpr int kUnknownJoin = -15;
constexpr int kEachRepair = -4;
constexpr int kEmptyResult = -15;
constexpr int kMostWithFlaw = 20;
constexpr int kLeast = 5;

std::vector<std::string> unknownJoins(const CheckedQuery& query, const Outline& outline) {
  std::vector<std::string> joins;
  for (const auto& [one, other] : query.joins) {
    if (!outline.links(one, other)) {
      joins.push_back(one.table.name + "." + one.column + " = " + other.table.name + "." + other.column);
    }
  }
  return joins;
}

bool departsFrom(const metric::Definition& metric, const CheckedQuery& query, const Outline& outline) {
  const Tokens constants(constantsText(query, outline));
  const std::string filter = metric.filter.value_or("");
  const std::vector<std::string_view> parts = text::split(filter, "'");
  bool lacksValue = false;
  for (std::size_t quoted = 1; quoted < parts.size(); quoted += 2) {
    lacksValue |= Tokens(parts[quoted]).size() > 0 && !constants.contains(parts[quoted]);
  }
  return lacksValue &&
         std::ranges::any_of(metric.tables, [&](const auto& table) { return query.tables.contains(table); });
}

// Governed metrics that the question names, and whose rows the query reads without the values of their definition.
std::vector<std::string> redefinedMetrics(const CheckedQuery& query, const Slice& slice, const Inquiry& inquiry) {
  const std::string asked = " " + text::splitPhrase(inquiry.question).key() + " ";
  std::map<std::string, const metric::Definition*> named;
  for (const metric::Definition* metric : slice.metrics) {
    std::vector<std::string> names = metric->synonyms;
    names.push_back(metric->name);
    for (const std::string& name : names) {
      if (const std::string key = " " + text::splitPhrase(name).key() + " "; asked.find(key) != std::string::npos) {
        named[key] = metric;
      }
    }
  }
  std::vector<std::string> redefined;
  for (const auto& [key, metric] : named) {
    const auto isLonger = [&own = key](const auto& other) {
      return other.first != own && other.first.find(own) != std::string::npos;
    };
    if (std::ranges::none_of(named, isLonger) && departsFrom(*metric, query, inquiry.session.knowledge.outline())) {
      redefined.push_back(metric->name);
    }
  }
  return redefined;
}

class Tally {
 public:
  void add(int points, std::string_view why) {
    points_ += points;
    reasons_.emplace_back(why);
  }
  void addFlaw(std::string_view why) {
    isFlawed_ = true;
    reasons_.emplace(reasons_.begin(), why);
  }
  void addIfAny(int points, std::string_view sentence, const std::vector<std::string>& items) {
    if (!items.empty()) {
      add(points, fill(sentence, {quotedList(items)}));
    }
  }
  void writeTo(Answer& answer) const {
    answer.confidence = std::max(isFlawed_ ? std::min(points_, kMostWithFlaw) : points_, kLeast) / 100.0;
    answer.rationale = text::joinWords(reasons_, " ");
  }

 private:
  int points_ = 0;
  bool isFlawed_ = false;
  std::vector<std::string> reasons_;
};

}  // namespace

void weigh(const CheckedQuery& query, const Findings& findings, const Slice& slice, const Inquiry& inquiry,
           Answer& answer) {
  const Phrasebook& phrases = inquiry.phrases;
  Tally tally;
  tally.add(kPassedChecks, phrases.passedChecks);
  if (query.tables.empty()) {
    tally.addFlaw(phrases.readsNothing);
  } else if (std::ranges::any_of(query.tables, [&](const auto& table) { return slice.namedTables.contains(table); })) {
    tally.add(kNamedTables, phrases.namedTables);
  } else {
    tally.add(kUnnamedTables, phrases.unnamedTables);
  }

  const ValueUse values = compareValues(query, findings.usersValues, slice, inquiry);
  std::vector<std::string> dropped;
  for (const auto& [value, isKept] : values.given) {
    if (!isKept) {
      dropped.push_back(value);
    }
  }
  if (!dropped.empty()) {
    tally.addFlaw(fill(phrases.valuesDropped, {quotedList(dropped)}));
  } else if (!values.given.empty()) {
    tally.add(kValuesKept, phrases.valuesKept);
  }
  for (const MissingValue& missing : findings.missingValues) {
    tally.addFlaw(fill(phrases.valueNotStored, {missing.text, missing.column}));
  }
  if (const std::vector<std::string> metrics = redefinedMetrics(query, slice, inquiry); !metrics.empty()) {
    tally.addFlaw(fill(phrases.metricRedefined, {quotedList(metrics)}));
  }
  tally.addIfAny(kValuesAssumed, phrases.valuesAssumed, values.assumed);
  tally.addIfAny(kUnknownJoin, phrases.unknownJoin, unknownJoins(query, inquiry.session.knowledge.outline()));
  if (inquiry.reading && inquiry.asksReader()) {
    tally.addIfAny(kWordsGuessed, phrases.wordsGuessed, inquiry.reading->unknownWords);
  }
  if (findings.repairs > 0) {
    tally.add(kEachRepair * findings.repairs, fill(phrases.repaired, {std::to_string(findings.repairs)}));
  }
  if (answer.result && holdsNothing(*answer.result)) {
    tally.add(kEmptyResult, phrases.emptyResult);
  }
  tally.writeTo(answer);
}

}  // namespace coa::ask
