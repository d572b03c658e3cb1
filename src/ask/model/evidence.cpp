#include "ask/model/evidence.h"

#include <algorithm>

#include "ask/query/stored_values.h"
#include "ask/results.h"
#include "ask/tokens.h"
#include "base/cancellation.h"
#include "text/names.h"
#include "text/unicode.h"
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

constexpr int kDaysOfYear = 366;

// 10% may be written 0.1, and 2 million 2000000.
std::string significantDigits(std::string_view number) {
  std::string digits;
  std::ranges::copy_if(number, std::back_inserter(digits), [](char c) { return c >= '0' && c <= '9'; });
  digits.erase(0, digits.find_first_not_of('0'));
  return digits.substr(0, digits.find_last_not_of('0') + 1);
}

class Scales {
 public:
  Scales(const CheckedQuery& query, const Slice& slice, const Inquiry& inquiry)
      : query_(query), slice_(slice), inquiry_(inquiry), question_(inquiry.question) {
    used_.emplace(constantsText() + query.written.text);
  }

  // The numbers, quoted words and names of the question, and whether the query has each.
  std::map<std::string, bool> givenValues(const Findings& findings) const {
    std::map<std::string, bool> values;
    const bool capitalsTell = !isTitled();
    const bool maySwap = !assumedValues().empty();
    for (std::size_t i = 0; i < question_.size(); ++i) {
      base::checkpoint();
      const std::string word = question_.span(i, i + 1);
      if (question_[i].isNumeric) {
        values[word] = hasNumber(word);
      } else if (const std::size_t end = endOfQuote(i); end > i) {
        const std::string quoted = question_.span(i, end);
        values[quoted] = used_->contains(quoted) || isVocabulary(quoted);
        i = end - 1;
      } else if ((capitalsTell && isName(i)) || (maySwap && standsLikeName(i))) {
        values[word] = used_->contains(word) || isParaphrased(i);
      }
    }
    for (const std::string& value : findings.usersValues) {
      values[value] = used_->contains(value);
    }
    return values;
  }

  // Text that the query looks for, and that neither the user nor a steward gave.
  std::vector<std::string> assumedValues() const {
    const Tokens sources(sourceText());
    std::vector<std::string> assumed;
    for (const QueryConstant& constant : query_.constants) {
      const std::vector<std::string> meanings = meaningsOf(constant, outline());
      if (constant.mustEqual && StoredValues(inquiry_.session).areText(constant.columns) &&
          !sources.contains(constant.text) && !isSaidOtherwise(constant.text) &&
          std::ranges::none_of(meanings, [&](const std::string& meaning) { return sources.contains(meaning); })) {
        assumed.push_back(constant.text);
      }
    }
    return assumed;
  }

  std::vector<std::string> unknownJoins() const {
    std::vector<std::string> joins;
    for (const auto& [one, other] : query_.joins) {
      if (!outline().links(one, other)) {
        joins.push_back(one.table.name + "." + one.column + " = " + other.table.name + "." + other.column);
      }
    }
    return joins;
  }

  // Governed metrics that the question names, and whose rows the query reads without the values of their definition.
  std::vector<std::string> redefinedMetrics() const {
    const std::string asked = " " + text::splitPhrase(inquiry_.question).key() + " ";
    std::map<std::string, const metric::Definition*> named;
    for (const metric::Definition* metric : slice_.metrics) {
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
      if (std::ranges::none_of(named, isLonger) && departsFrom(*metric)) {
        redefined.push_back(metric->name);
      }
    }
    return redefined;
  }

 private:
  bool departsFrom(const metric::Definition& metric) const {
    const std::string written = metric.filter.value_or("");
    bool lacksValue = false;
    for (std::size_t open = written.find('\''); open != std::string::npos;) {
      const std::size_t close = std::min(written.find('\'', open + 1), written.size());
      const std::string value = written.substr(open + 1, close - open - 1);
      lacksValue |= Tokens(value).size() > 0 && !Tokens(constantsText()).contains(value);
      open = written.find('\'', close + 1);
    }
    return lacksValue &&
           std::ranges::any_of(metric.tables, [&](const auto& table) { return query_.tables.contains(table); });
  }

  std::string constantsText() const {
    std::string constants;
    for (const QueryConstant& constant : query_.constants) {
      constants += constant.text + " " + text::joinWords(meaningsOf(constant, outline()), " ") + " ";
    }
    return constants;
  }

  const Outline& outline() const { return inquiry_.session.knowledge.outline(); }

  std::string sourceText() const {
    std::string sources = inquiry_.question + " " + text::joinWords(inquiry_.options.selection, " ");
    for (const Turn& turn : inquiry_.options.history) {
      sources += " " + turn.question;
    }
    for (const reader::Dimension& dimension : inquiry_.options.dimensions) {
      sources += " " + text::joinWords(dimension.values, " ");
    }
    for (const reader::FoundValue& value : slice_.values) {
      sources += " " + value.value;
    }
    for (const metric::Definition* metric : slice_.metrics) {
      sources += " " + metric->expression + " " + metric->filter.value_or("");
    }
    for (const Topic* topic : slice_.topics) {
      sources += " " + (topic->term.condition ? topic->term.condition->text : "");
    }
    return sources;
  }

  bool hasCapital(std::size_t index) const {
    const std::string word = question_.span(index, index + 1);
    return text::toLower(word) != word;
  }

  bool isTitled() const {
    std::size_t small = 0;
    for (std::size_t i = 0; i < question_.size(); ++i) {
      small += !hasCapital(i) && !question_[i].isSymbol && !question_[i].isNumeric ? 1 : 0;
    }
    return small == 0;
  }

  bool isVocabulary(const std::string& words) const {
    const WordIndex& index = inquiry_.session.knowledge.wordIndex();
    return std::ranges::all_of(indexWords(words), [&](const std::string& word) { return index.names(word); });
  }

  // A word in capitals alone is as often a unit or a term of trade, such as USD or VIPs.
  bool isName(std::size_t index) const {
    const std::string word = question_.span(index, index + 1);
    const bool startsSentence = index == 0 || Tokens(". ? ! :").contains(question_[index - 1].key);
    const std::string singular = word.substr(0, word.size() - (word.size() > 2 && word.ends_with('s') ? 1 : 0));
    return hasCapital(index) && !startsSentence && (word.size() == 1 || text::toUpper(singular) != singular) &&
           !Tokens(inquiry_.phrases.calendarWords).contains(word) && !isVocabulary(word);
  }

  std::size_t endOfQuote(std::size_t first) const {
    // An apostrophe inside a word opens nothing.
    if (!question_[first].followsQuote ||
        (first > 0 && question_[first - 1].precedesQuote && question_[first].begin - question_[first - 1].end <= 3 &&
         question_.span(first - 1, first + 1).find(' ') == std::string::npos)) {
      return first;
    }
    for (std::size_t last = first; last < question_.size(); ++last) {
      if (question_[last].precedesQuote) {
        return last + 1;
      }
    }
    return first;
  }

  // "Peruvian" for 'Peru', "French" for 'France', "United States" for 'USA'. One name is not taken for another of
  // about its length, as "Smith" for 'Smyth'.
  bool paraphrases(std::size_t index, const std::string& constant) const {
    const std::string& word = question_[index].key;
    const std::string value = text::foldCase(constant);
    if (word.size() == 1 || value.empty()) {
      return false;
    }
    if (value.size() <= 3 && (startsAcronym(index, value) || (index > 0 && startsAcronym(index - 1, value)) ||
                              (word[0] == value[0] && text::toUpper(constant) == constant))) {
      return true;
    }
    const auto stem = static_cast<std::size_t>(std::ranges::mismatch(word, value).in1 - word.begin());
    return std::ranges::any_of(Tokens(inquiry_.phrases.nameEndings).keys(), [&](std::string_view ending) {
      return word.ends_with(ending) && stem >= 2 && word.size() <= stem + ending.size() + (ending.size() > 1 ? 2 : 0);
    });
  }

  bool startsAcronym(std::size_t index, const std::string& value) const {
    return index + 1 < question_.size() &&
           value.starts_with(std::string{question_[index].key[0], question_[index + 1].key[0]});
  }

  // As 'Europe' by "European". A short code fits too many words for this to tell.
  bool isSaidOtherwise(const std::string& constant) const {
    bool isSaid = false;
    for (std::size_t i = 0; constant.size() > 3 && !isSaid && i < question_.size(); ++i) {
      isSaid = paraphrases(i, constant) && constant.size() + 2 <= question_[i].key.size();
    }
    return isSaid;
  }

  bool isParaphrased(std::size_t index) const {
    return std::ranges::any_of(query_.constants, [&](const QueryConstant& constant) {
      return !constant.columns.empty() && paraphrases(index, constant.text);
    });
  }

  // With no capital to tell, as in "customers in atlantis".
  bool standsLikeName(std::size_t index) const {
    const std::string& word = question_[index].key;
    const Tokens leads(inquiry_.phrases.wordsBeforeNames);
    return index > 0 && leads.contains(question_[index - 1].key) && !question_[index].isSymbol && word.size() > 3 &&
           !Tokens(inquiry_.phrases.plainWords).contains(word) &&
           !Tokens(inquiry_.phrases.calendarWords).contains(word) && !isVocabulary(word);
  }

  bool hasNumber(const std::string& typed) const {
    const std::optional<std::string> plain = plainNumber(typed);
    const double number = plain ? std::strtod(plain->c_str(), nullptr) : 0;
    if (used_->contains(typed) || (plain && number <= 1)) {
      return true;
    }
    return std::ranges::any_of(query_.constants, [&](const QueryConstant& constant) {
      const double own = std::strtod(constant.text.c_str(), nullptr);
      if (startsWithDate(constant.text)) {
        // "The last 30 days" and "3/1/2024" become dates that do not show them.
        return !plain || number <= kDaysOfYear || std::abs(own - number) <= 1;
      }
      return plain && (significantDigits(constant.text) == significantDigits(*plain) || std::abs(own - number) == 1);
    });
  }

  const CheckedQuery& query_;
  const Slice& slice_;
  const Inquiry& inquiry_;
  Tokens question_;
  std::optional<Tokens> used_;
};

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
  const Scales scales(query, slice, inquiry);
  Tally tally;
  tally.add(kPassedChecks, phrases.passedChecks);
  if (query.tables.empty()) {
    tally.addFlaw(phrases.readsNothing);
  } else if (std::ranges::any_of(query.tables, [&](const auto& table) { return slice.namedTables.contains(table); })) {
    tally.add(kNamedTables, phrases.namedTables);
  } else {
    tally.add(kUnnamedTables, phrases.unnamedTables);
  }

  const std::map<std::string, bool> given = scales.givenValues(findings);
  std::vector<std::string> dropped;
  for (const auto& [value, isKept] : given) {
    if (!isKept) {
      dropped.push_back(value);
    }
  }
  if (!dropped.empty()) {
    tally.addFlaw(fill(phrases.valuesDropped, {quotedList(dropped)}));
  } else if (!given.empty()) {
    tally.add(kValuesKept, phrases.valuesKept);
  }
  for (const MissingValue& missing : findings.missingValues) {
    tally.addFlaw(fill(phrases.valueNotStored, {missing.text, missing.column}));
  }
  if (const std::vector<std::string> metrics = scales.redefinedMetrics(); !metrics.empty()) {
    tally.addFlaw(fill(phrases.metricRedefined, {quotedList(metrics)}));
  }
  tally.addIfAny(kValuesAssumed, phrases.valuesAssumed, scales.assumedValues());
  tally.addIfAny(kUnknownJoin, phrases.unknownJoin, scales.unknownJoins());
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

std::vector<std::string> valuesFromQuestion(std::string_view query, const Inquiry& inquiry) {
  const Tokens question(inquiry.question);
  std::vector<std::string> values;
  for (std::size_t open = query.find_first_of("'\""); open != std::string_view::npos;
       open = query.find_first_of("'\"")) {
    base::checkpoint();
    const std::size_t close = std::min(query.find(query[open], open + 1), query.size());
    const std::string value(query.substr(open + 1, close - open - 1));
    const WordIndex& index = inquiry.session.knowledge.wordIndex();
    // After a comparison, a quote opens a value and not a name or the unit of a date.
    const std::size_t before = query.substr(0, open).find_last_not_of(" \n");
    const bool isCompared = before != std::string_view::npos && query[before] != '(' && query[before] != '.';
    if (isCompared && question.contains(value) &&
        !std::ranges::all_of(indexWords(value), [&](const std::string& word) { return index.names(word); })) {
      values.push_back(value);
    }
    query.remove_prefix(std::min(close + 1, query.size()));
  }
  return values;
}

void checkDimensions(const CheckedQuery& query, const Inquiry& inquiry) {
  for (const reader::Dimension& dimension : inquiry.options.dimensions) {
    const std::set<std::string> name = indexWords(dimension.name);
    const auto isNamed = [&](const ColumnName& column) {
      const Member* member = inquiry.session.knowledge.outline().memberAt(column);
      const std::string otherNames =
          member != nullptr ? member->shape.label + " " + text::joinWords(member->shape.words.synonyms, " ") : "";
      return std::ranges::includes(
          indexWords(column.table.schema + " " + column.table.name + " " + column.column + " " + otherNames), name);
    };
    for (const std::string& value : dimension.values) {
      base::checkpoint();
      if (std::ranges::none_of(query.constants, [&](const QueryConstant& constant) {
            std::vector<std::string> spellings = meaningsOf(constant, inquiry.session.knowledge.outline());
            spellings.push_back(constant.text);
            return !constant.isExcluded && std::ranges::any_of(constant.columns, isNamed) &&
                   std::ranges::count(spellings, text::foldCase(value), text::foldCase) > 0;
          })) {
        throw BadQuery({sqlstate::kInvalidObjectDefinition,
                        "the query must keep only the rows where " + dimension.name + " is " +
                            (dimension.values.size() > 1 ? "one of " : "") + quotedList(dimension.values)});
      }
    }
  }
}

}  // namespace coa::ask
