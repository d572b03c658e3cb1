// Filters for rows that no longer count, and classes for rows in one state.

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "ontology/condition.h"
#include "scan/legacy_names.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/stems.h"
#include "scan/steps.h"
#include "scan/word_lists.h"
#include "schema/quoting.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::scan {
namespace {

// What follows a column in a condition.
struct ColumnTest {
  std::string sql;
  std::string reason;
  double confidence = 0.7;
};

std::string literalFor(const Column& column, const std::string& value) {
  const bool isNumber = column.family == Family::Number && value.find_first_not_of("-0123456789") == std::string::npos;
  return isNumber ? value : schema::quoteString(value);
}

// The ways in which a flag says yes. If it has only said no, the opposite of that.
std::set<std::string> yesesOf(const Column& column) {
  static const std::map<std::string, std::string> kYesForNo = {
      {"N", "Y"},    {"n", "y"},    {"F", "T"},        {"f", "t"},        {"0", "1"},       {"no", "yes"},
      {"No", "Yes"}, {"NO", "YES"}, {"false", "true"}, {"False", "True"}, {"FALSE", "TRUE"}};
  std::set<std::string> seen;
  std::set<std::string> expected;
  for (const std::string& code : codesOf(column)) {
    if (truthOf(code).value_or(false)) {
      seen.insert(literalFor(column, code));
    } else if (const auto yes = kYesForNo.find(code); yes != kYesForNo.end()) {
      expected.insert(literalFor(column, yes->second));
    }
  }
  if (seen.size() > 1) {
    // Beside a plain yes, these stand for unknown.
    std::erase_if(seen, [](const std::string& yes) { return yes == "-1" || yes == "'-1'" || yes == "'X'"; });
  }
  return seen.empty() ? expected : seen;
}

std::optional<std::string> flagTest(const Column& column, bool isSet) {
  if (column.family == Family::Boolean) {
    return isSet ? "" : " IS NOT TRUE";
  }
  const std::set<std::string> yeses = yesesOf(column);
  if (yeses.size() > 1) {
    return " IN (" + text::joinWords({yeses.begin(), yeses.end()}, ", ") + (isSet ? ")" : ") IS NOT TRUE");
  }
  const char* comparison = isSet ? " = " : column.notNull ? " <> " : " IS DISTINCT FROM ";
  return yeses.empty() ? std::nullopt : std::optional(comparison + *yeses.begin());
}

bool hasAnyOf(const Words& words, const std::set<std::string_view>& wanted) {
  return std::ranges::any_of(words, [&](const std::string& word) { return wanted.contains(word); });
}

bool isNegated(const Words& words) { return hasAnyOf(words, {"not", "non", "never"}); }

// As deleted_at does. can_delete and delete_after speak of what has not happened.
bool namesDeletion(const Words& words) {
  return mentions(words, WordList::Deleted) &&
         !hasAnyOf(words, {"can", "may", "allow", "allowed", "auto", "after", "scheduled", "schedule", "request",
                           "requested", "prevent", "protected", "protection", "cascade", "permission"});
}

bool isFarOff(const std::string& time) {
  return time.starts_with("9999") || time.starts_with("2999") || time == "infinity";
}

bool isLongAgo(const std::string& time) {
  return time == "0" || time == "-infinity" || time.starts_with("0001-01-01") || time.starts_with("1900-01-01") ||
         time.starts_with("1970-01-01");
}

// Of a time that has not come for the rows that count: it is null there, or a value that stands for never.
std::optional<ColumnTest> filterOfTime(const Table& table, const Column& column) {
  const Words& words = column.reading.words;
  const bool ends = mentions(words, WordList::Validity) && mentions(words, WordList::Later) &&
                    !mentions(words, WordList::Audit) && !mentions(words, WordList::Deleted);
  if (!ends && !namesDeletion(words)) {
    return std::nullopt;
  }
  const std::string first = hasValues(column) ? column.profile->min.value_or("") : "";
  const std::string last = hasValues(column) ? column.profile->max.value_or("") : "";
  const bool hasNulls = hasValues(column) ? column.profile->values < table.rows : !column.notNull;
  const char* orNull = hasNulls ? " IS NOT FALSE" : "";
  const char* deletion = "a time of deletion marks rows as deleted";
  if (isFarOff(last)) {
    const std::string day = column.family == Family::Time ? last.substr(0, last.find(' ')) : last;
    const std::string test = " >= " + literalFor(column, day) + orNull;
    return ColumnTest{test, ends ? "only the current version of a row never ends" : deletion, 0.6};
  }
  if (!ends && isLongAgo(first)) {
    return ColumnTest{" = " + literalFor(column, first) + orNull, deletion, 0.6};
  }
  if (!hasNulls) {
    return std::nullopt;
  }
  return ends ? ColumnTest{" IS NULL", "only the current version of a row has no end", 0.5}
              : ColumnTest{" IS NULL", deletion};
}

std::optional<ColumnTest> filterOf(const Table& table, const Column& column) {
  const Words& words = column.reading.words;
  if (column.role == ontology::ColumnRole::Time) {
    return filterOfTime(table, column);
  }
  const bool deleted = namesDeletion(words);
  const bool current = mentions(words, WordList::Current) ||
                       (mentions(words, WordList::Validity) && std::ranges::count(words, "active") > 0);
  if (column.role == ontology::ColumnRole::Flag && (deleted || current)) {
    const std::optional<std::string> test = flagTest(column, deleted == isNegated(words));
    const char* reason = deleted ? "the flag marks rows as deleted" : "the flag marks the current version of a row";
    return test ? std::optional(ColumnTest{*test, reason}) : std::nullopt;
  }
  if (mentions(words, WordList::Status)) {
    const auto saysDeleted = [&](const std::string& code) {
      const auto meaning = column.meanings.find(code);
      const Words said = wordsOfPhrase(meaning == column.meanings.end() ? code : meaning->second.at(0));
      return namesDeletion(said) && !isNegated(said);
    };
    if (const auto code = std::ranges::find_if(codesOf(column), saysDeleted); code != codesOf(column).end()) {
      return ColumnTest{(column.notNull ? " <> " : " IS DISTINCT FROM ") + literalFor(column, *code),
                        "that status marks rows as deleted", 0.6};
    }
  }
  return std::nullopt;
}

void suggestCondition(Table& table, const Column& column, const char* kind, std::string name, const ColumnTest& test) {
  const ontology::Condition condition{
      schema::quoteIdentifier(column.name) + test.sql, {"(", test.sql + ')'}, {column.name}};
  const bool quotesRows = column.family != Family::Boolean && column.codes.empty() && test.sql != " IS NULL";
  table.suggestions.push_back({.kind = kind,
                               .column = column.name,
                               .name = std::move(name),
                               .value = ontology::storedCondition(condition).dump(),
                               .confidence = test.confidence,
                               .evidence = test.reason,
                               .source = column.meaningsFrom.table != 0 ? column.meaningsFrom
                                         : quotesRows                   ? Provenance{table.id, {column.name}}
                                                                        : Provenance()});
}

// Such as RecalledLot. Empty if the words would make a poor name.
std::string classNameOf(const Table& table, Words quality) {
  constexpr std::size_t kLongestName = 63;
  const Words noun = stemOf(table);
  if (quality.size() > 1 && quality[0] == noun.back()) {
    quality.erase(quality.begin());
  }
  if (quality.empty() || quality.size() > 3 || text::isAsciiDigit(quality[0][0]) || quality == noun) {
    return "";
  }
  if (quality.back() != noun.back()) {
    quality.insert(quality.end(), noun.begin(), noun.end());
  }
  const std::string name = text::upperCamel(quality);
  return name.size() <= kLongestName ? name : "";
}

// The codes of a status or a kind, each with the words for it.
std::map<std::string, Words> statesOf(const Column& column) {
  const Words& words = column.reading.words;
  const bool isStatus = mentions(words, WordList::Status) &&
                        (words.back() != "state" || !column.codes.empty() || !column.meanings.empty());
  const bool isKind =
      std::ranges::count(words, "type") + std::ranges::count(words, "kind") > 0 || !column.reading.known;
  std::map<std::string, Words> states;
  if (isStatus || isKind) {
    for (const auto& [code, meaning] : column.meanings) {
      if (canHold(column, code)) {
        states[code] = text::splitName(text::toLower(meaning.at(0)));
      }
    }
  }
  const bool codesAreWords = isStatus && column.family == Family::Text;
  for (const std::string& code : codesAreWords ? codesOf(column) : Words()) {
    if (text::countCharacters(code) > 3 && std::ranges::none_of(code, text::isAsciiDigit)) {
      states.try_emplace(code, wordsOfPhrase(code));
    }
  }
  return states.size() <= limits::kClassesPerColumn ? states : std::map<std::string, Words>();
}

std::vector<std::pair<Words, ColumnTest>> classesOf(const Column& column) {
  std::vector<std::pair<Words, ColumnTest>> classes;
  if (column.role == ontology::ColumnRole::Flag) {
    Words quality = column.reading.words;
    const auto is = std::ranges::find(quality, "is");
    const bool isQuality = is != quality.end() || mentions(quality, WordList::Quality);
    quality.erase(quality.begin(), is == quality.end() ? quality.begin() : is);
    std::erase_if(quality,
                  [](const std::string& word) { return word == "is" || word == "flag" || word == "indicator"; });
    if (const std::optional<std::string> test = isQuality ? flagTest(column, true) : std::nullopt) {
      classes.emplace_back(quality, ColumnTest{*test, "the rows that have the flag", 0.6});
    }
    return classes;
  }
  for (const auto& [code, words] : statesOf(column)) {
    classes.emplace_back(words,
                         ColumnTest{" = " + literalFor(column, code), "the rows in one state or of one kind", 0.6});
  }
  return classes;
}

}  // namespace

void suggestFiltersAndClasses(Table& table) {
  std::set<std::string> names;
  bool filtered = false;
  // One flag is enough, and says more than the times beside it.
  for (const bool flags : {true, false}) {
    const bool skip = filtered;
    for (const Column& column : table.columns) {
      if ((column.role == ontology::ColumnRole::Flag) != flags || column.personal) {
        continue;
      }
      const std::optional<ColumnTest> filter = filterOf(table, column);
      if (filter && !(skip && column.role == ontology::ColumnRole::Time && filter->confidence < 0.7)) {
        suggestCondition(table, column, "filter", "", *filter);
        filtered = true;
      }
      // A table of codes would get a class for each of its rows.
      if (table.isView || (filter && flags) || isUniqueInSample(table, column)) {
        continue;
      }
      for (const auto& [quality, test] : classesOf(column)) {
        std::string name = mentions(quality, WordList::Deleted) ? "" : classNameOf(table, quality);
        if (!name.empty() && names.insert(name).second) {
          suggestCondition(table, column, "class", std::move(name), test);
        }
      }
    }
  }
}

}  // namespace coa::scan
