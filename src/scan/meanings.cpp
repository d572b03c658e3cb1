// What codes stand for: from comments, from the codes themselves, and from tables that list them.

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "scan/legacy_names.h"
#include "scan/limits.h"
#include "scan/roles.h"
#include "scan/stems.h"
#include "scan/steps.h"
#include "scan/word_lists.h"
#include "schema/quoting.h"
#include "text/names.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::scan {
namespace {

void suggestCodes(Table& table, Column& column, const Meanings& meanings, Suggestion suggestion) {
  const bool saysMore =
      std::ranges::any_of(meanings, [&](const auto& entry) { return !column.meanings.contains(entry.first); });
  if (!saysMore || meanings.size() > limits::kMeanings) {
    return;
  }
  column.meanings.insert(meanings.begin(), meanings.end());
  column.meaningsFrom = suggestion.source;
  suggestion.kind = "meanings";
  suggestion.column = column.name;
  suggestion.value = nlohmann::json(meanings).dump();
  table.suggestions.push_back(std::move(suggestion));
}

// Codes such as ON_HOLD or SHP_DLR are words already, once they are split and spelled out.
Meanings meaningsOfWordCodes(const std::vector<std::string>& codes) {
  Meanings meanings;
  for (const std::string& code : codes) {
    const std::string words = text::joinWords(wordsOfPhrase(code), " ");
    const bool isPlain =
        code.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_") == std::string::npos;
    if (isPlain && code.size() > 3 && words != text::toLower(code)) {
      meanings[code] = {words};
    }
  }
  return meanings;
}

bool suggestDeclaredCodes(Table& table, Column& column) {
  Meanings meanings = meaningsInComment(column.comment, codesOf(column));
  std::erase_if(meanings, [&](const auto& entry) {
    return column.codes.empty() ? !canHold(column, entry.first) : std::ranges::count(column.codes, entry.first) == 0;
  });
  const bool commented = !meanings.empty();
  if (column.family == Family::Text) {
    meanings.merge(meaningsOfWordCodes(column.codes));
  }
  suggestCodes(table, column, meanings,
               {.confidence = 0.9,
                .evidence = commented ? "from a comment" : "the codes that its type or a CHECK allows, spelled out",
                .declared = true});
  return commented;
}

// The column of a small table that has a word for each row.
std::optional<std::size_t> labelColumnOf(const Table& lookup, const ColumnIndexes& key) {
  std::optional<std::size_t> best;
  for (std::size_t i = 0; i < lookup.lookupCells.size(); ++i) {
    const Column& column = lookup.columns[i];
    const bool fits = std::ranges::count(key, i) == 0 && column.family == Family::Text &&
                      !lookup.lookupCells[i].empty() && 2 * column.profile->distinct > lookup.rows &&
                      column.profile->meanLength <= 40 && column.profile->meanLength > 2 && !column.profile->integers &&
                      column.role != ontology::ColumnRole::Identifier;
    const auto isName = [&](std::size_t index) { return lookup.columns[index].role == ontology::ColumnRole::Name; };
    if (fits && (!best || (isName(i) && !isName(*best)))) {
      best = i;
    }
  }
  return best;
}

Suggestion listedIn(const Table& lookup, ColumnIndexes columns, std::size_t label, double confidence) {
  columns.push_back(label);
  return {.confidence = confidence,
          .evidence = "from the rows of " + schema::quoteIdentifier(lookup.name.name) + '.' +
                      schema::quoteIdentifier(lookup.columns[label].name),
          .source = {lookup.id, namesOf(lookup, columns)}};
}

void addMeaning(Meanings& meanings, const Cell& code, const Cell& words) {
  if (code && words && !text::isBlank(*words)) {
    meanings[*code] = {*words};
  }
}

// A list of codes, and not of things with a life of their own.
bool isCodeList(const Table& lookup, std::size_t key, const Column& user) {
  const bool personal = std::ranges::any_of(lookup.columns, &Column::personal);
  const bool named = mentions(lookup.reading.words, WordList::Category) || lookup.reading.words.back() == "code" ||
                     user.role == ontology::ColumnRole::Category;
  return !personal && !lookup.lookupCells.empty() && !lookup.lookupCells[key].empty() &&
         lookup.columns[key].role != ontology::ColumnRole::Name && lookup.columns[key].profile->meanLength <= 12 &&
         (named || (lookup.columns.size() <= 3 && lookup.columns[key].family == Family::Text));
}

bool suggestJoinedCodes(Table& table, std::size_t index, const Survey& survey) {
  Column& column = table.columns[index];
  const auto join = std::ranges::find_if(table.joins, [&](const Join& each) {
    return each.columns == ColumnIndexes{index} && each.confidence >= kHighConfidence;
  });
  if (join == table.joins.end()) {
    return false;
  }
  const Table& lookup = survey.tables[join->parent];
  const std::size_t key = join->parentColumns[0];
  const std::optional<std::size_t> label =
      isCodeList(lookup, key, column) ? labelColumnOf(lookup, {key}) : std::nullopt;
  if (label && &lookup != &table) {
    Meanings meanings;
    for (std::size_t row = 0; row < lookup.rows; ++row) {
      addMeaning(meanings, lookup.lookupCells[key][row], lookup.lookupCells[*label][row]);
    }
    suggestCodes(table, column, meanings, listedIn(lookup, {key}, *label, std::min(join->confidence, 0.9)));
  }
  return true;
}

// The codes of one kind, in a table that lists those of many kinds under a key of (kind, code).
struct CodeGroup {
  const Table* lookup = nullptr;
  std::string name;
  Meanings meanings;
  Suggestion suggestion;
};

std::vector<CodeGroup> codeGroupsOf(const Table& lookup) {
  const auto key = std::ranges::find_if(lookup.keys, [](const Key& each) { return each.columns.size() == 2; });
  const Words& words = lookup.reading.words;
  const bool named = std::ranges::any_of(words, [](const std::string& word) {
    return word == "code" || word == "lookup" || word == "lkp" || word == "reference" || word == "코드" ||
           word == "공통코드";
  });
  const std::optional<std::size_t> label =
      named && key != lookup.keys.end() ? labelColumnOf(lookup, key->columns) : std::nullopt;
  if (!label || lookup.lookupCells[key->columns[0]].empty() || lookup.lookupCells[key->columns[1]].empty()) {
    return {};
  }
  std::map<std::string, Meanings> byKind;
  for (std::size_t row = 0; row < lookup.rows; ++row) {
    addMeaning(byKind[lookup.lookupCells[key->columns[0]][row].value_or("")], lookup.lookupCells[key->columns[1]][row],
               lookup.lookupCells[*label][row]);
  }
  std::vector<CodeGroup> groups;
  for (auto& [kind, meanings] : byKind) {
    groups.push_back(
        {&lookup, glued(wordsOfPhrase(kind)), std::move(meanings), listedIn(lookup, key->columns, *label, 0.75)});
    groups.back().suggestion.evidence += " for " + schema::quoteString(kind);
  }
  return groups;
}

// The group that is named like the column, or else the only one with just its codes.
void suggestGroupedCodes(Table& table, Column& column, const std::vector<CodeGroup>& groups) {
  const std::vector<std::string>& codes = codesOf(column);
  if (groups.empty() || codes.empty() || column.role != ontology::ColumnRole::Category) {
    return;
  }
  const std::string name = glued(stemOf(column));
  std::vector<const CodeGroup*> named;
  std::vector<const CodeGroup*> fitting;
  for (const CodeGroup& group : groups) {
    const auto isListedThere = [&](const std::string& code) { return group.meanings.contains(code); };
    if (group.lookup == &table || !std::ranges::all_of(codes, isListedThere)) {
      continue;
    }
    if (!name.empty() && (group.name.starts_with(name) || group.name.starts_with(glued(stemOf(table)) + name))) {
      named.push_back(&group);
    } else if (codes.size() > 1 && codes.size() == group.meanings.size() &&
               !(column.profile && column.profile->integers)) {
      fitting.push_back(&group);
    }
  }
  const std::vector<const CodeGroup*>& chosen = named.empty() ? fitting : named;
  if (chosen.size() == 1) {
    suggestCodes(table, column, chosen[0]->meanings, chosen[0]->suggestion);
  }
}

}  // namespace

void suggestMeanings(Survey& survey) {
  std::map<std::string, std::vector<CodeGroup>> groupsBySchema;
  for (const Table& table : survey.tables) {
    std::vector<CodeGroup>& groups = groupsBySchema[table.name.schema];
    if (groups.size() < limits::kLookupRows) {
      std::ranges::move(codeGroupsOf(table), std::back_inserter(groups));
    }
  }
  for (Table& table : survey.tables) {
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
      base::checkpoint();
      Column& column = table.columns[i];
      const bool holdsCodes = column.family == Family::Text || column.family == Family::Number;
      if (holdsCodes && !suggestDeclaredCodes(table, column) && !suggestJoinedCodes(table, i, survey)) {
        suggestGroupedCodes(table, column, groupsBySchema[table.name.schema]);
      }
    }
  }
}

}  // namespace coa::scan
