#include "reader/syntax/values.h"

#include <algorithm>
#include <chrono>

#include "reader/limits.h"
#include "schema/quoting.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

// The same as foldedValue() in SQL, but for letters outside ASCII, whose case depends on the database's locale.
constexpr std::string_view kFoldedCell = "translate(lower(btrim(cell)), '_-', '  ')";

// What a locale that knows no other letters makes of the spelling.
std::string foldedInAscii(std::string spelling) {
  for (char& c : spelling) {
    c = text::isAsciiUpper(c) ? static_cast<char>(c - 'A' + 'a') : c == '-' || c == '_' ? ' ' : c;
  }
  return spelling;
}

std::string foldedValue(std::string_view value) {
  const std::size_t first = std::min(value.find_first_not_of(' '), value.size());
  std::string folded(value.substr(first, value.find_last_not_of(' ') + 1 - first));
  if (text::isAscii(folded)) {
    return foldedInAscii(std::move(folded));
  }
  folded = text::toLower(folded);
  std::ranges::replace_if(
      folded, [](char c) { return c == '_' || c == '-'; }, ' ');
  return folded;
}

std::string sqlList(const std::set<std::string>& values) {
  std::string list;
  for (const std::string& value : values) {
    list.append(list.empty() ? "" : ", ").append(schema::quoteString(value));
  }
  return "(" + list + ")";
}

// "by email" and "phone tickets" may be about a channel, even where some column has that name.
bool mayBeCategory(const Question& question, const std::vector<Leaf>& leaves, int at) {
  const Token& token = question.tokens[at];
  const auto aliases = lore().aliases.find(token.key);
  if (token.folded != token.key || aliases == lore().aliases.end() || aliases->second.empty() ||
      aliases->second[0].notion.empty()) {
    return false;
  }
  const auto follows = [&](Trait trait) {
    return std::ranges::any_of(leaves,
                               [&](const Leaf& leaf) { return leaf.end == at && leaf.meaning.words.sense.has(trait); });
  };
  return (follows(Relating) && !follows(Having)) || std::ranges::any_of(leaves, [&](const Leaf& leaf) {
           return leaf.begin == at + 1 && leaf.symbol == symbol::Thing;
         });
}

std::vector<Known> knownTokens(const Question& question, const std::vector<Leaf>& leaves) {
  std::vector<Known> known(question.size());
  for (const Leaf& leaf : leaves) {
    const bool isExact = leaf.evidence <= Evidence::Synonym && leaf.price.doubt < 0.1;
    const Known how = leaf.evidence == Evidence::Grammar ? Known::AsGrammar : isExact ? Known::AsName : Known::Loosely;
    for (int at = leaf.begin; at < leaf.end && leaf.evidence != Evidence::None; ++at) {
      known[at] = std::max(known[at], how);
    }
  }
  for (int at = 0; at < question.size(); ++at) {
    // "active" may be a flag of one table and a status of another.
    const auto isFlag = [&](const Leaf& leaf) {
      return leaf.symbol == symbol::Value && leaf.begin == at && leaf.end == at + 1;
    };
    if (known[at] == Known::AsName && (mayBeCategory(question, leaves, at) || std::ranges::any_of(leaves, isFlag))) {
      known[at] = Known::Loosely;
    }
  }
  return known;
}

bool endsWord(const Question& question, const std::vector<Known>& known, int end) {
  return end == question.size() || !question.tokens[end].continuesWord ||
         (question.tokens[end].isSyllable && known[end] != Known::Not);
}

// Nothing, for a span that is surely no value.
std::optional<double> costAsValue(const Question& question, const std::vector<Known>& known, int begin, int end) {
  const std::span tokens = std::span(question.tokens).subspan(begin, end - begin);
  if (tokens[0].continuesWord || !endsWord(question, known, end) || !question.keepsQuotes(begin, end) ||
      std::ranges::all_of(tokens,
                          [](const Token& token) { return token.isSymbol || (token.isDigits && token.quote < 0); })) {
    return tokens.size() > 4 && tokens[0].isDigits && tokens.back().isDigits && !tokens[0].continuesWord
               ? std::optional(0.3)
               : std::nullopt;
  }
  const Known least = *std::min_element(known.begin() + begin, known.begin() + end);
  // Few values end in "of" or "the".
  const Token& last = tokens.back();
  if (tokens.size() > 1 && last.quote < 0 && !last.isCapitalised && !last.isSyllable && !last.continuesWord &&
      !tokens[0].isCapitalised && lore().connectives.contains(last.key) &&
      (tokens.size() > 3 || known[begin] == Known::AsGrammar)) {
    return std::nullopt;
  }
  const bool standsOut = tokens[0].quote >= 0 || std::ranges::any_of(tokens, &Token::isCapitalised);
  if (standsOut || least <= Known::Loosely) {
    return least <= Known::Loosely || tokens[0].quote >= 0 ? 0.05 : tokens.size() > 1 ? 0.1 : 0.3;
  }
  // "on hold"
  if (tokens.size() == 2 && lore().aliases.contains(tokens[0].key + last.key)) {
    return 0.1;
  }
  const bool hasGrammar = *std::max_element(known.begin() + begin, known.begin() + end) == Known::AsGrammar;
  // "first class" and "high" are made of words that mean something else too.
  return least == Known::AsGrammar && tokens[0].key.size() < 4
             ? std::nullopt
             : std::optional(hasGrammar || tokens.size() == 1 ? 0.7 : 0.2);
}

int lastEndOfValue(const Question& question, int begin) {
  const Token& first = question.tokens[begin];
  const int longest = static_cast<int>(limits::kValueWords) * (first.isSyllable ? 2 : 1);
  return first.quote >= 0 ? question.quotes[first.quote].end : std::min(question.size(), begin + longest);
}

bool isWorthLooking(const Question& question, const std::vector<Known>& known) {
  for (int begin = 0; begin < question.size(); ++begin) {
    for (int end = lastEndOfValue(question, begin); end > begin; --end) {
      if (costAsValue(question, known, begin, end).value_or(1) < 0.7) {
        return true;
      }
    }
  }
  return false;
}

bool looksLikeNumber(std::string_view value) {
  return value.find_first_not_of("0123456789.- ") == std::string_view::npos &&
         value.find('-', 1) == std::string_view::npos;
}

bool looksLikeDate(std::string_view value) {
  return value.size() >= 10 && value[4] == '-' && value[7] == '-' && looksLikeNumber(value.substr(0, 4));
}

}  // namespace

ValueFinder::ValueFinder(const Model& model, const Caller& caller)
    : model_(model), caller_(caller), lookUps_{.capMilliseconds = limits::kLookUpMilliseconds} {}

ValueFinder::Candidates ValueFinder::candidatesIn(const Question& question, const std::vector<Leaf>& leaves) {
  const std::vector<Known> known = knownTokens(question, leaves);
  Candidates candidates;
  for (int begin = isWorthLooking(question, known) ? 0 : question.size(); begin < question.size(); ++begin) {
    const int quote = question.tokens[begin].quote;
    const int last = lastEndOfValue(question, begin);
    std::string key;
    for (int end = begin + 1; end <= last; ++end) {
      const Token& token = question.tokens[end - 1];
      key += token.key;
      const std::optional<double> cost = costAsValue(question, known, begin, end);
      if (!cost) {
        continue;
      }
      const std::string spelling(question.textOf(begin, end));
      const std::string folded = foldedValue(spelling);
      candidates.emplace(folded, Candidate{begin, end, *cost, {}, spelling});
      if (token.folded != token.key && quote < 0 && folded.ends_with(token.folded)) {
        const std::string singular = folded.substr(0, folded.size() - token.folded.size()) + token.key;
        candidates.emplace(singular, Candidate{begin, end, *cost + 0.1, {}, singular});
      } else if (known[end - 1] == Known::Not && quote < 0 && !token.isSyllable && token.key.size() > 3) {
        candidates.emplace(folded + "s", Candidate{begin, end, *cost + 0.2, {}, spelling + "s"});
      }
      if (const auto aliases = lore().aliases.find(key); aliases != lore().aliases.end()) {
        for (const StoredAlias& alias : aliases->second) {
          candidates.emplace(foldedValue(alias.stored),
                             Candidate{begin, end, *cost + 0.15, alias.notion, alias.stored});
        }
      }
    }
  }
  return candidates;
}

std::vector<int> ValueFinder::textColumnsOf(int table) const {
  std::vector<int> columns = readableColumns(model_, caller_.catalog, table);
  const auto isReadable = [&](const std::string& name) {
    return std::ranges::any_of(columns, [&](int id) { return model_.columns[id].name == name; });
  };
  if (const std::optional<ontology::Condition>& filter = model_.tables[table].filter;
      filter && !std::ranges::all_of(filter->columns, isReadable)) {
    return {};
  }
  std::erase_if(columns, [&](int id) { return model_.columns[id].kind != ValueKind::Text; });
  return columns;
}

bool ValueFinder::isLarge(int table) const {
  const schema::TablePtr live = caller_.catalog.table(model_.tables[table].name);
  return live && (live->estimatedRows < 0 || live->estimatedRows > limits::kSampledRows);
}

std::string ValueFinder::sourceOf(int table, const std::vector<int>& columns, bool sampled) const {
  const Table& own = model_.tables[table];
  std::string sql;
  for (const int id : columns) {
    sql += (sql.empty() ? "(SELECT " : ", ") + schema::quoteIdentifier(model_.columns[id].name) + " AS c" +
           std::to_string(id);
  }
  sql += " FROM " + schema::quoteTable(own.name) + (own.filter ? " WHERE " + own.filter->sql() : "");
  return sql + (sampled ? " LIMIT " + std::to_string(limits::kSampledRows) : "") + ") AS source";
}

// A row for each cell of text in the first rows of the tables: the column's number, and the cell.
std::string ValueFinder::cellsOf(const std::vector<int>& tables) const {
  std::string sql;
  for (const int table : tables) {
    const std::vector<int> columns = textColumnsOf(table);
    std::string cells;
    for (const int id : columns) {
      cells += (cells.empty() ? "(" : ", (") + std::to_string(id) + ", c" + std::to_string(id) +
               "::text COLLATE \"default\")";
    }
    if (!columns.empty()) {
      sql += (sql.empty() ? "" : " UNION ALL ") + ("SELECT id, cell FROM " + sourceOf(table, columns, true)) +
             ", LATERAL (VALUES " + cells + ") AS cells (id, cell)";
    }
  }
  return sql.empty() ? sql : "SELECT DISTINCT id, cell FROM (" + sql + ") AS cells WHERE ";
}

std::vector<base::ResultRow> ValueFinder::run(const std::string& sql) {
  const int left = lookUps_.capMilliseconds - static_cast<int>(lookUps_.milliseconds);
  const auto start = std::chrono::steady_clock::now();
  std::optional<std::vector<base::ResultRow>> rows = left > 0 ? caller_.lookUp(sql, left) : std::nullopt;
  lookUps_.milliseconds += std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  lookUps_.statements += left > 0 ? 1 : 0;
  lookUps_.cutShort |= !rows;
  return rows ? *std::move(rows) : std::vector<base::ResultRow>();
}

void ValueFinder::collect(const std::string& sql, Hits& hits) {
  for (const base::ResultRow& row : run(sql)) {
    hits.emplace(std::stoi(row.cells[0].value_or("0")), row.cells[1].value_or(""));
  }
}

// By plain equality, which an index can serve.
void ValueFinder::searchWhole(int table, const std::set<std::string>& spellings, Hits& hits) {
  std::string sql;
  const schema::TablePtr live = caller_.catalog.table(model_.tables[table].name);
  for (const int id : spellings.empty() ? std::vector<int>() : textColumnsOf(table)) {
    const bool isText = live->columns[*live->find(model_.columns[id].name)].type.kind == schema::TypeKind::Text;
    const std::string cell = "c" + std::to_string(id) + (isText ? "" : "::text");
    sql += (sql.empty() ? "" : " UNION ALL ") + ("SELECT DISTINCT " + std::to_string(id)) + ", " + cell +
           "::text COLLATE \"default\" FROM " + sourceOf(table, {id}, false) + " WHERE " + cell + " IN " +
           sqlList(spellings);
  }
  if (!sql.empty()) {
    collect(sql, hits);
  }
}

std::vector<Leaf> ValueFinder::find(const Question& question, const std::vector<Leaf>& known,
                                    const std::vector<int>& tables, const std::set<int>& mentioned) {
  const Candidates candidates = candidatesIn(question, known);
  if (candidates.empty()) {
    return {};
  }
  std::set<std::string> keys;
  for (const auto& [key, candidate] : candidates) {
    keys.insert(keys.end(), key);
    if (!text::isAscii(key)) {
      keys.insert(foldedInAscii(candidate.spelling));
    }
  }
  // The tables that the question names come first, so that a slow one elsewhere cannot take their time.
  std::array<std::vector<int>, 3> groups;
  for (const int table : tables) {
    groups.at(mentioned.contains(table) ? 0 : model_.tables[table].isAside ? 2 : 1).push_back(table);
  }
  const std::vector<Known> knownSoFar = knownTokens(question, known);
  std::vector<bool> isOpen(question.size());
  for (int at = 0; at < question.size(); ++at) {
    isOpen[at] = knownSoFar[at] == Known::Not || question.tokens[at].isCapitalised;
  }
  Hits hits;
  const std::string test = "octet_length(cell) < 400 AND " + std::string(kFoldedCell) + " IN " + sqlList(keys);
  const auto sample = [&](const std::vector<int>& group) {
    if (const std::string cells = cellsOf(group); !cells.empty()) {
      collect(cells + test, hits);
    }
  };
  sample(groups[0]);
  sample(groups[1]);
  for (const std::size_t group : {0, 1}) {
    for (const int table : groups.at(group)) {
      if (isLarge(table)) {
        searchWhole(table, openSpellings(candidates, isOpen, hits, group == 0 ? table : -1), hits);
      }
    }
  }
  if (!groups[2].empty() && !openSpellings(candidates, isOpen, hits, -1).empty()) {
    sample(groups[2]);
  }
  return leavesOf(question, candidates, hits, knownSoFar, mentioned);
}

// The ways to spell what is still to be found: in one table or, given -1, in any.
std::set<std::string> ValueFinder::openSpellings(const Candidates& candidates, std::vector<bool> isOpen,
                                                 const Hits& hits, int table) const {
  for (const auto& [column, value] : hits) {
    const auto [first, last] = candidates.equal_range(foldedValue(value));
    for (auto found = first; found != last && (table < 0 || model_.columns[column].table == table); ++found) {
      std::fill(isOpen.begin() + found->second.begin, isOpen.begin() + found->second.end, false);
    }
  }
  std::set<std::string> spellings;
  for (const auto& [key, candidate] : candidates) {
    if (std::count(isOpen.begin() + candidate.begin, isOpen.begin() + candidate.end, true) > 0) {
      spellings.insert({candidate.spelling, key, text::toUpper(candidate.spelling), text::upperCamel({key})});
    }
  }
  return spellings;
}

std::vector<Leaf> ValueFinder::leavesOf(const Question& question, const Candidates& candidates, const Hits& hits,
                                        const std::vector<Known>& known, const std::set<int>& mentioned) {
  std::map<std::tuple<int, int, int>, std::pair<double, std::vector<std::string>>> bySpan;
  for (const auto& [column, value] : hits) {
    const auto [first, last] = candidates.equal_range(foldedValue(value));
    for (auto found = first; found != last; ++found) {
      const Candidate& candidate = found->second;
      const auto namesColumn = [&, id = column](std::string_view word) {
        return hasWord(model_.columns[id].words, word);
      };
      if (candidate.notion.empty() || std::ranges::any_of(partsOf(candidate.notion, ' '), namesColumn)) {
        auto& [cost, values] =
            bySpan.try_emplace({candidate.begin, candidate.end, column}, kNever, std::vector<std::string>())
                .first->second;
        cost = std::min(cost, candidate.cost);
        if (!hasWord(values, value)) {
          values.push_back(value);
        }
      }
    }
  }
  std::vector<Leaf> leaves;
  for (const auto& [place, stored] : bySpan) {
    const auto& [begin, end, id] = place;
    const Column& column = model_.columns[id];
    // Any common word is the title of something.
    const bool isByChance = column.isName && std::count(known.begin() + begin, known.begin() + end, Known::Not) == 0 &&
                            !question.tokens[begin].isCapitalised && question.tokens[begin].quote < 0 &&
                            stored.second[0] != question.textOf(begin, end);
    // "Queen" is sooner the artist of that name than what some tracks have as their composer.
    const bool namesElsewhere =
        !column.isName && !column.isReference && std::ranges::any_of(bySpan, [&](const auto& rival) {
          const Column& other = model_.columns[std::get<2>(rival.first)];
          return std::get<0>(rival.first) == std::get<0>(place) && std::get<1>(rival.first) == std::get<1>(place) &&
                 other.isName && other.table != column.table;
        });
    const Price price{stored.first + (isByChance ? 0.6 : 0) + (namesElsewhere ? 0.2 : 0) +
                          (model_.tables[column.table].isAside ? 0.3 : 0) +
                          (mentioned.contains(column.table) ? 0 : 0.03) + (column.isName ? 0 : 0.04),
                      stored.first / 2};
    leaves.push_back({begin, end, symbol::Value, meaningOf(valueFrame(model_, id, stored.second)), price,
                      Evidence::StoredValue, targetOf(model_, id)});
    found_.push_back(
        {std::string(question.textOf(begin, end)), model_.tables[column.table].name, column.name, stored.second[0]});
  }
  return leaves;
}

const TextShape& ValueFinder::shapeOf(int column) {
  const auto [entry, isNew] = shapes_.try_emplace(column);
  const int table = model_.columns[column].table;
  if (!isNew || std::ranges::count(textColumnsOf(table), column) == 0) {
    return entry->second;
  }
  const std::string cell = "c" + std::to_string(column) + "::text";
  std::vector<std::string> values;
  for (const base::ResultRow& row :
       run("SELECT DISTINCT " + cell + " FROM (SELECT * FROM " + sourceOf(table, {column}, true) + " WHERE " + cell +
           " <> '' LIMIT 200) AS sample")) {
    values.push_back(row.cells[0].value_or(""));
  }
  const auto isMostly = [&](bool (*looks)(std::string_view)) {
    return 10 * std::ranges::count_if(values, looks) > 8 * std::ssize(values);
  };
  const auto yes =
      std::ranges::find_if(values, [](const std::string& value) { return lore().truths.contains(foldedValue(value)); });
  entry->second.holds = isMostly(looksLikeNumber) ? Holds::Numbers
                        : isMostly(looksLikeDate) ? Holds::Dates
                                                  : Holds::Words;
  entry->second.yes = yes != values.end() && values.size() <= 2 ? *yes : "";
  return entry->second;
}

std::vector<std::string> ValueFinder::spellingsOf(int column, std::vector<std::string> values) {
  const int table = model_.columns[column].table;
  std::set<std::string> keys;
  for (const std::string& value : values) {
    keys.insert({foldedValue(value), foldedInAscii(value)});
  }
  if (keys.empty() || std::ranges::count(textColumnsOf(table), column) == 0) {
    return values;
  }
  const auto [entry, isNew] = spellings_.try_emplace({column, keys}, std::move(values));
  const std::string sql = "SELECT DISTINCT cell FROM (SELECT c" + std::to_string(column) +
                          "::text COLLATE \"default\" AS cell FROM " + sourceOf(table, {column}, true) +
                          ") AS cells WHERE " + std::string(kFoldedCell) + " IN " + sqlList(keys);
  std::vector<std::string> stored;
  for (const base::ResultRow& row : isNew ? run(sql) : std::vector<base::ResultRow>()) {
    stored.push_back(row.cells[0].value_or(""));
  }
  // A value that is stored just as it was given means that value alone.
  const std::vector<std::string> given = entry->second;
  std::ranges::copy_if(stored, std::back_inserter(entry->second), [&](const std::string& spelling) {
    return std::ranges::none_of(given, [&](const std::string& value) {
      return hasWord(stored, value) && foldedValue(value) == foldedValue(spelling);
    });
  });
  return entry->second;
}

std::optional<std::string> ValueFinder::digestOf(const std::string& select) {
  const std::vector<base::ResultRow> rows =
      run("SELECT sum(DISTINCT hashtextextended(ROW(result.*)::text, 0)) FROM (" + select + ") AS result");
  return rows.empty() ? std::nullopt : rows[0].cells[0];
}

std::vector<std::string> ValueFinder::valuesLike(const std::string& words, const std::vector<int>& tables) {
  const std::string folded = foldedValue(words);
  const std::string cells = cellsOf(tables);
  std::vector<std::string> values;
  if (!cells.empty()) {
    const std::string quoted = schema::quoteString(folded);
    const std::string cell(kFoldedCell);
    for (const base::ResultRow& row :
         run(cells + "octet_length(cell) < 100 AND (strpos(" + cell + ", " + quoted + ") > 0 OR left(" + cell +
             ", 2) = left(" + quoted + ", 2) AND abs(length(cell) - length(" + quoted + ")) < 3) LIMIT 500")) {
      values.push_back(row.cells[1].value_or(""));
    }
  }
  return values;
}

}  // namespace coa::reader
