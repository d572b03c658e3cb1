#include "ask/model/question_values.h"

#include <algorithm>

#include "ask/query/stored_values.h"
#include "ask/tokens.h"
#include "base/cancellation.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

constexpr int kDaysOfYear = 366;

// 10% may be written 0.1, and 2 million 2000000.
std::string significantDigits(std::string_view number) {
  std::string digits;
  std::ranges::copy_if(number, std::back_inserter(digits), text::isAsciiDigit);
  return text::trimmed(digits, "0");
}

bool isVocabulary(const std::string& words, const Inquiry& inquiry) {
  const WordIndex& index = inquiry.session.knowledge.wordIndex();
  return std::ranges::all_of(indexWords(words), [&](const std::string& word) { return index.names(word); });
}

class ValueComparison {
 public:
  ValueComparison(const CheckedQuery& query, const Slice& slice, const Inquiry& inquiry)
      : query_(query),
        slice_(slice),
        inquiry_(inquiry),
        question_(inquiry.question),
        calendarWords_(inquiry.phrases.calendarWords),
        used_(constantsText(query, outline()) + query.written.text) {}

  // `maySwap` says that the query has a value of its own, which may stand in the place of one of these.
  std::map<std::string, bool> givenValues(const std::vector<std::string>& usersValues, bool maySwap) const {
    std::map<std::string, bool> values;
    const bool capitalsTell = !isTitled();
    for (std::size_t i = 0; i < question_.size(); ++i) {
      base::checkpoint();
      const std::string word = question_.span(i, i + 1);
      if (question_[i].isNumeric) {
        values[word] = hasNumber(word);
      } else if (const std::size_t end = endOfQuote(i); end > i) {
        const std::string quoted = question_.span(i, end);
        values[quoted] = used_.contains(quoted) || isVocabulary(quoted, inquiry_);
        i = end - 1;
      } else if ((capitalsTell && isName(i)) || (maySwap && standsLikeName(i))) {
        values[word] = used_.contains(word) || isParaphrased(i);
      }
    }
    for (const std::string& value : usersValues) {
      values[value] = used_.contains(value);
    }
    return values;
  }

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

 private:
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

  // A word in capitals alone is as often a unit or a term of trade, such as USD or VIPs.
  bool isName(std::size_t index) const {
    const std::string word = question_.span(index, index + 1);
    const bool startsSentence = index == 0 || Tokens(". ? ! :").contains(question_[index - 1].key);
    const std::string singular = word.substr(0, word.size() - (word.size() > 2 && word.ends_with('s') ? 1 : 0));
    return hasCapital(index) && !startsSentence && (word.size() == 1 || text::toUpper(singular) != singular) &&
           !calendarWords_.contains(word) && !isVocabulary(word, inquiry_);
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
           !Tokens(inquiry_.phrases.plainWords).contains(word) && !calendarWords_.contains(word) &&
           !isVocabulary(word, inquiry_);
  }

  bool hasNumber(const std::string& typed) const {
    const std::optional<std::string> plain = plainNumber(typed);
    const double number = plain ? leadingNumber(*plain) : 0;
    if (used_.contains(typed) || (plain && number <= 1)) {
      return true;
    }
    return std::ranges::any_of(query_.constants, [&](const QueryConstant& constant) {
      const double own = leadingNumber(constant.text);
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
  Tokens calendarWords_;
  Tokens used_;
};

}  // namespace

ValueUse compareValues(const CheckedQuery& query, const std::vector<std::string>& usersValues, const Slice& slice,
                       const Inquiry& inquiry) {
  const ValueComparison comparison(query, slice, inquiry);
  std::vector<std::string> assumed = comparison.assumedValues();
  return {comparison.givenValues(usersValues, !assumed.empty()), std::move(assumed)};
}

std::vector<std::string> valuesFromQuestion(std::string_view query, const Inquiry& inquiry) {
  const Tokens question(inquiry.question);
  std::vector<std::string> values;
  for (std::size_t open = query.find_first_of("'\""); open != std::string_view::npos;
       open = query.find_first_of("'\"")) {
    base::checkpoint();
    const std::size_t close = std::min(query.find(query[open], open + 1), query.size());
    const std::string value(query.substr(open + 1, close - open - 1));
    // After a comparison, a quote opens a value and not a name or the unit of a date.
    const std::size_t before = query.substr(0, open).find_last_not_of(" \n");
    const bool isCompared = before != std::string_view::npos && query[before] != '(' && query[before] != '.';
    if (isCompared && question.contains(value) && !isVocabulary(value, inquiry)) {
      values.push_back(value);
    }
    query.remove_prefix(std::min(close + 1, query.size()));
  }
  return values;
}

std::string constantsText(const CheckedQuery& query, const Outline& outline) {
  std::string constants;
  for (const QueryConstant& constant : query.constants) {
    constants += constant.text + " " + text::joinWords(meaningsOf(constant, outline), " ") + " ";
  }
  return constants;
}

}  // namespace coa::ask
