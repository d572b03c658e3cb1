#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "ask/database.h"
#include "ask/tokens.h"
#include "base/version.h"

// A question that a steward saved with its query. It is an item of the version.
namespace coa::ask {

inline constexpr std::string_view kVerifiedQuestionItem = "verified_question";

// Words of the question that stand in the query too, so that others can take their place.
struct Slot {
  enum class Kind : std::uint8_t { Text, Number, Year, Date };

  Kind kind = Kind::Text;
  std::string words;                // They occur once in the question.
  std::vector<Span> spans;          // Whole constants; for a year, the first four digits of each.
  std::vector<ColumnName> columns;  // Of text: where another value has to be stored.
  std::size_t first = 0;            // The tokens of the words.
  std::size_t last = 0;
};

struct SavedQuestion {
  explicit SavedQuestion(std::string text) : question(std::move(text)), tokens(Tokens(question).withoutFinalMarks()) {}

  std::string question;
  Tokens tokens;
  WrittenQuery query;
  std::vector<Slot> slots;  // In the order of the question.
};

// The same for questions that differ only in case, spacing and final marks.
std::string itemNameOf(const SavedQuestion& saved);
// A list of upserts, as coa_internal.publish takes it. The view coa.verified_questions also reads the stored form.
std::string upsertOf(const SavedQuestion& saved);
std::vector<SavedQuestion> savedQuestionsOf(const base::Version& version);

}  // namespace coa::ask
