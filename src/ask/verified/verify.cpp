#include "ask/verified/verify.h"

#include <algorithm>
#include <cmath>

#include "ask/limits.h"
#include "ask/query/checked_query.h"
#include "ask/query/stored_values.h"
#include "base/cancellation.h"
#include "reader/years.h"
#include "sparql/parser.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

constexpr std::size_t kYearDigits = 4;

// Only text in which a "{" comes before any quote is worth an error from the SPARQL parser.
QueryLanguage languageOf(const std::string& query, const base::VersionInfo& info) {
  try {
    sparql::parse(query, {info.baseIri, info.vocabularyIri()});
    return QueryLanguage::Sparql;
  } catch (const base::Error&) {
    return query.find('{') < query.find('\'') ? QueryLanguage::Sparql : QueryLanguage::Sql;
  }
}

// Without what a file or psql adds around it.
std::string asTyped(std::string_view text) {
  return text::trimmed(text::withoutTrailing(text::withoutByteOrderMark(text), " \t\r\n;"));
}

// A value becomes a slot only when nothing else in the query may have been worked out from it.
class SlotFinder {
 public:
  SlotFinder(const Tokens& question, const std::vector<QueryConstant>& constants, const Session& session)
      : question_(question), constants_(constants), session_(session) {}

  std::vector<Slot> find() {
    std::ranges::for_each(constants_, [this](const QueryConstant& constant) { tryText(constant); });
    for (std::size_t i = 0; i < question_.size(); ++i) {
      if (question_[i].isNumeric) {
        tryNumeric(question_[i].key);
      }
    }
    std::ranges::sort(slots_, {}, &Slot::first);
    return std::move(slots_);
  }

 private:
  void add(Slot slot) {
    const Tokens words(slot.words);
    const std::vector<std::size_t> starts = question_.find(words);
    if (slot.spans.empty() || starts.size() != 1) {
      return;
    }
    slot.first = starts[0];
    slot.last = slot.first + words.size();
    slot.words = question_.span(slot.first, slot.last);
    if (std::ranges::none_of(slots_,
                             [&](const Slot& other) { return other.first < slot.last && slot.first < other.last; })) {
      slots_.push_back(std::move(slot));
    }
  }

  void tryText(const QueryConstant& value) {
    base::checkpoint();
    std::vector<std::string> spellings = meaningsOf(value, session_.knowledge.outline());
    spellings.push_back(value.text);
    const auto said =
        std::ranges::find_if(spellings, [&](const std::string& each) { return question_.contains(each); });
    if (value.isNumber || said == spellings.end()) {
      return;
    }
    Slot slot{Slot::Kind::Text, *said};
    for (const QueryConstant& other : constants_) {
      if (other.text == value.text && other.span && other.mustEqual) {
        slot.spans.push_back(*other.span);
        slot.columns.insert(slot.columns.end(), other.columns.begin(), other.columns.end());
      } else if (Tokens(other.text).contains(value.text)) {
        return;
      }
    }
    if (StoredValues(session_).areText(slot.columns)) {
      add(std::move(slot));
    }
  }

  void tryNumeric(const std::string& typed) {
    const std::optional<std::string> number = plainNumber(typed);
    if (startsWithDate(typed)) {
      tryDate(typed);
    } else if (number == typed && reader::looksLikeYear(typed) && isUsedAsYear(typed)) {
      tryYear(typed);
    } else if (number) {
      tryNumber(typed, leadingNumber(*number));
    }
  }

  bool isUsedAsYear(const std::string& year) const {
    return std::ranges::any_of(constants_, [&](const QueryConstant& constant) {
      return startsWithDate(constant.text) && std::abs(leadingNumber(constant.text) - leadingNumber(year)) <= 1;
    });
  }

  void tryDate(const std::string& date) {
    Slot slot{Slot::Kind::Date, date};
    for (const QueryConstant& constant : constants_) {
      if (constant.text == date && constant.span) {
        slot.spans.push_back(*constant.span);
      } else if (startsWithDate(constant.text) && (constant.text == date || !question_.contains(constant.text))) {
        return;
      }
    }
    add(std::move(slot));
  }

  // The bounds of a year lie in it or next to it, and move with it.
  void tryYear(const std::string& year) {
    Slot slot{Slot::Kind::Year, year};
    for (const QueryConstant& constant : constants_) {
      const bool isDate = startsWithDate(constant.text);
      if ((!isDate && !constant.isNumber) || std::abs(leadingNumber(constant.text) - leadingNumber(year)) > 1) {
        continue;
      }
      const std::string own = constant.text.substr(0, kYearDigits);
      if (!constant.span || constant.text.find("-02-2") == kYearDigits || (own != year && question_.contains(own))) {
        return;
      }
      const std::size_t begin = constant.span->begin + (isDate ? 1 : 0);
      slot.spans.push_back({begin, begin + kYearDigits});
    }
    add(std::move(slot));
  }

  void tryNumber(const std::string& typed, double number) {
    Slot slot{Slot::Kind::Number, typed};
    for (const QueryConstant& constant : constants_) {
      const double distance = std::abs(leadingNumber(constant.text) - number);
      if (distance == 0 && constant.isNumber && constant.span && slot.spans.empty() &&
          (number > 1 || !constant.columns.empty())) {
        slot.spans.push_back(*constant.span);
      } else if (constant.isNumber ? distance == 0 || (distance == 1 && !question_.contains(constant.text))
                                   : Tokens(constant.text).contains(typed)) {
        return;
      }
    }
    add(std::move(slot));
  }

  const Tokens& question_;
  const std::vector<QueryConstant>& constants_;
  const Session& session_;
  std::vector<Slot> slots_;
};

}  // namespace

SavedQuestion verify(const std::string& question, const std::string& query, const Session& session) {
  if (text::countCharacters(question) > limits::kVerifiedQuestionCharacters) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "a verified question cannot be longer than " +
                                                           std::to_string(limits::kVerifiedQuestionCharacters) +
                                                           " characters");
  }
  if (query.size() > limits::kVerifiedQueryBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded, "the query of a verified question cannot be longer than " +
                                                           std::to_string(limits::kVerifiedQueryBytes) + " bytes");
  }
  SavedQuestion saved(asTyped(question));
  if (saved.tokens.size() == 0) {
    throw base::Error(sqlstate::kInvalidParameterValue, "argument \"question\" must not be blank");
  }
  saved.query = {languageOf(asTyped(query), session.knowledge.version().info()), asTyped(query)};
  if (saved.query.language == QueryLanguage::Sql) {
    saved.query.text = qualifiedSql(saved.query.text, session);
  }
  const CheckedQuery checked = checkQuery(saved.query, session, std::nullopt);
  session.database.describe(checked.statement);
  saved.slots = SlotFinder(saved.tokens, checked.constants, session).find();
  return saved;
}

}  // namespace coa::ask
