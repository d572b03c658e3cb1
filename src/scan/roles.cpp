// What a column is, and whether it holds personal data. In doubt, it does.

#include "scan/roles.h"

#include <algorithm>
#include <set>

#include "rdf/vocabulary.h"
#include "rdf/xsd.h"
#include "scan/limits.h"
#include "scan/word_lists.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::scan {
namespace {

using ontology::ColumnRole;

// As deleted_at does, even of a number.
bool namesMoment(const Words& words) { return words.size() > 1 && words.back() == "at"; }

bool holdsFlags(const Column& column) {
  static const std::set<std::string> kYesOrNo = {"y", "n", "yes", "no", "t", "f", "true", "false"};
  const std::vector<std::string>& values = codesOf(column);
  const Words& words = column.reading.words;
  const bool named = (mentions(words, WordList::Flag) || isListed(words.back(), WordList::Deleted)) &&
                     !namesMoment(words) && words.back() != "by";
  if (values.empty()) {
    return named && (!column.profile || column.profile->values == 0) && column.family != Family::Time;
  }
  if (named) {
    return std::ranges::all_of(values, [](const std::string& value) { return truthOf(value).has_value(); });
  }
  return values.size() == 2 &&
         std::ranges::all_of(values, [&](const std::string& value) { return kYesOrNo.contains(text::toLower(value)); });
}

bool hasFewValues(const Column& column) {
  return !column.codes.empty() ||
         (column.profile && column.profile->distinct > 0 && column.profile->distinct <= limits::kDomainValues &&
          2 * column.profile->distinct <= column.profile->values);
}

bool isKeyOrLink(const Table& table, std::size_t index) {
  const ColumnIndexes alone{index};
  return std::ranges::any_of(table.keys, [&](const Key& key) { return key.primary && key.columns == alone; }) ||
         std::ranges::any_of(table.joins, [&](const Join& join) {
           return join.confidence >= kHighConfidence && std::ranges::count(join.columns, index) > 0;
         });
}

// The last word says what a thing is: a "tax rate" is a rate, and a "payment type" a type.
ColumnRole roleByLastWord(const Column& column) {
  const Words& words = column.reading.words;
  const auto last =
      std::ranges::find_if(words.rbegin(), words.rend(), [](const std::string& word) { return isKnownWord(word); });
  const auto endsIn = [&](WordList list) { return last != words.rend() && isListed(*last, list); };
  const bool isNumber = column.family == Family::Number;
  if (namesIdentifier(column)) {
    const bool isCode = words.back() == "code" && (hasFewValues(column) || mentions(words, WordList::Category));
    return isCode ? ColumnRole::Category : ColumnRole::Identifier;
  }
  if (isNumber && (endsIn(WordList::Additive) || endsIn(WordList::Averaged) || endsIn(WordList::Measure))) {
    return ColumnRole::Amount;
  }
  if (isListed(words.back(), WordList::Time) || namesMoment(words)) {
    return ColumnRole::Time;
  }
  if (endsIn(WordList::Naming) && !isNumber) {
    return ColumnRole::Name;
  }
  return endsIn(WordList::Category) ? ColumnRole::Category : ColumnRole::Other;
}

ColumnRole roleOf(const Table& table, std::size_t index) {
  const Column& column = table.columns[index];
  switch (column.family) {
    case Family::Boolean:
      return ColumnRole::Flag;
    case Family::Time:
      return ColumnRole::Time;
    case Family::Uuid:
      return ColumnRole::Identifier;
    case Family::Opaque:
      return column.kind == schema::TypeKind::Interval ? ColumnRole::Amount : ColumnRole::Other;
    default:
      break;
  }
  if (holdsFlags(column)) {
    return ColumnRole::Flag;
  }
  const ColumnRole named = column.codes.empty() ? roleByLastWord(column) : ColumnRole::Category;
  if (named != ColumnRole::Name && named != ColumnRole::Category && isKeyOrLink(table, index)) {
    return ColumnRole::Identifier;
  }
  if (named == ColumnRole::Other && column.profile && column.profile->looksLikeDates) {
    return ColumnRole::Time;
  }
  if (named != ColumnRole::Other || column.family == Family::Number) {
    return named == ColumnRole::Other ? ColumnRole::Amount : named;
  }
  if (column.reading.words == table.reading.words) {
    return ColumnRole::Name;
  }
  const bool isProse = mentions(column.reading.words, WordList::Prose);
  return hasFewValues(column) && !isProse ? ColumnRole::Category : ColumnRole::Other;
}

bool isPersonalAnywhere(const Column& column) {
  const Words& words = column.reading.words;
  const bool refersToIt = column.family == Family::Number && words.back() == "id" &&
                          mentions(words, WordList::Personal) &&
                          !isListed(text::joinWords(words, " "), WordList::Personal);
  const bool namesPerson =
      mentions(words, WordList::Naming) && (mentions(words, WordList::People) || mentions(words, WordList::PersonRole));
  return (column.profile && column.profile->looksPersonal) ||
         (column.family != Family::Boolean && !refersToIt && (mentions(words, WordList::Personal) || namesPerson));
}

}  // namespace

std::optional<bool> truthOf(const std::string& value) {
  static const std::set<std::string> kYes = {"y", "yes", "t", "true", "1", "-1", "x"};
  static const std::set<std::string> kNo = {"n", "no", "f", "false", "0", "", " "};
  const std::string folded = text::toLower(value);
  return kYes.contains(folded) || kNo.contains(folded) ? std::optional(kYes.contains(folded)) : std::nullopt;
}

bool canHold(const Column& column, std::string_view code) {
  return column.family != Family::Number ||
         rdf::isValidLexical(code, schema::Type(column.kind).isInteger() ? rdf::kXsdInteger : rdf::kXsdDecimal);
}

bool namesIdentifier(const Column& column) {
  const Words& words = column.reading.words;
  const std::string& last =
      words.size() > 1 && text::isAsciiDigit(words.back()[0]) ? words[words.size() - 2] : words.back();
  const bool glued = last.size() > 2 && (last.ends_with("id") || last.ends_with("key")) && !isKnownWord(last);
  return isListed(last, WordList::Identifier) || glued || words[0] == "id" || words[0] == "fk";
}

bool namesMeasure(const Column& column) {
  const ColumnRole named = roleByLastWord(column);
  return named == ColumnRole::Amount || named == ColumnRole::Time;
}

const Column* timeColumnOf(const Table& table) {
  const Column* best = nullptr;
  for (const Column& column : table.columns) {
    const Words& words = column.reading.words;
    if (column.family != Family::Time || column.kind == schema::TypeKind::Time) {
      continue;
    }
    if (!mentions(words, WordList::Audit)) {
      return &column;
    }
    best = best == nullptr && mentions(words, WordList::Earlier) && !column.personal ? &column : best;
  }
  return best;
}

void classifyColumns(Table& table) {
  const bool ofPeople = isListed(table.reading.words.back(), WordList::People) ||
                        (table.reading.words.size() == 2 && isListed(table.reading.words[0], WordList::People) &&
                         isListed(table.reading.words[1], WordList::TableNoise)) ||
                        std::ranges::any_of(table.columns, isPersonalAnywhere);
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    Column& column = table.columns[i];
    column.role = column.roleBySteward.value_or(roleOf(table, i));
    // Text that is called a contact or an owner is somebody's name.
    const bool mayBeName = !column.reading.known || isListed(column.reading.words.back(), WordList::People) ||
                           mentions(column.reading.words, WordList::PersonRole);
    const bool unexplained = mayBeName && column.family == Family::Text && column.role == ColumnRole::Other;
    column.personal = column.personalBySteward.value_or(
        isPersonalAnywhere(column) ||
        (ofPeople && (unexplained || mentions(column.reading.words, WordList::PersonalOfPeople))));
  }
}

}  // namespace coa::scan
