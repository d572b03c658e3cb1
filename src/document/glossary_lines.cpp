#include "document/glossary_lines.h"

#include <algorithm>
#include <array>
#include <regex>
#include <utility>

#include "document/terms.h"
#include "text/clip.h"
#include "text/split.h"
#include "text/trim.h"

namespace coa::document {
namespace {

// std::regex recurses for each character.
constexpr std::size_t kLongestEntry = 2000;

enum CellContent : int { TableName, ColumnName, TermName, Description, Synonyms, Code, Codes, Other };

std::string trimmedEntry(std::string_view entry) { return text::trimmed(entry, " \t\n*`\"'"); }

std::vector<std::string> cellsOf(std::string_view row) {
  std::vector<std::string> cells;
  std::ranges::transform(text::split(row, "|"), std::back_inserter(cells), trimmedEntry);
  return cells;
}

int contentUnder(const std::string& header) {
  static const std::array<std::regex, Other> kHeaders = {
      std::regex("(table|entity)( ?name)?|테이블( ?명| ?이름)?"),
      std::regex("(column|field|attribute)( ?name)?|(컬럼|칼럼|필드|열|속성)( ?명| ?이름)?|물리명"),
      std::regex("(business )?term|name|concept|용어(명)?|항목(명)?|이름"),
      std::regex("description|definition|meaning|comments?|label|설명|정의|의미|뜻|내용|코드 ?명"),
      std::regex(
          "synonyms?|alias(es)?|also (known as|called)|aka|(business|logical) name|동의어|유의어|별칭|논리명|한글명"),
      std::regex("(status )?code|value|코드( ?값)?|값"),
      std::regex("((allowed|valid|possible) )?(codes|values)|(허용|유효) ?값|코드 ?목록")};
  const std::string key = folded(text::firstBytes(header, 60));
  return static_cast<int>(
      std::ranges::find_if(kHeaders, [&](const std::regex& each) { return std::regex_match(key, each); }) -
      kHeaders.begin());
}

// Returns what stands before the first code. One pair alone may be a formula, unless the cell is meant for codes.
std::string takeCodes(const std::string& text, Entry& entry, bool meantForCodes) {
  static const std::regex kWithEquals(
      R"((?:^|[\s(,;])['"]?([\w-]{1,20})['"]? ?= ?([^,;=()\n]+?)(?=[,;)\n]|\.\s|\.?$))");
  static const std::regex kWithColon(
      R"((?:^|[(,;]\s*|[.:]\s+)['"]?([\w-]{1,20})['"]? ?(?::| -|\() ?([^,;:()\n]+?)(?=[,;)\n]|\.\s|\.?$))");
  for (const std::regex* pattern : {&kWithEquals, &kWithColon}) {
    const std::vector<std::smatch> pairs(std::sregex_iterator(text.begin(), text.end(), *pattern), {});
    if (pairs.size() >= (meantForCodes ? 1 : 2)) {
      for (const std::smatch& pair : pairs) {
        entry.codes.emplace_back(pair.str(1), trimmedEntry(pair.str(2)));
      }
      static const std::regex kLeadIn(R"((?:\s+(?:Codes|Values|One of|코드|값))?[\s:,;('"]*$)");
      return std::regex_replace(text.substr(0, pairs[0].position(1)), kLeadIn, "");
    }
  }
  return text;
}

}  // namespace

std::vector<std::string> listedWords(std::string_view list) {
  static const std::regex kBetween(R"(\s*(?:[,;]|\s/\s|\bor\b|또는)\s*)");
  static const std::regex kAround(R"(^(?:an?|the) |\.$|^-$|^—$|^[nN]/[aA]$)");
  const std::string text(text::firstBytes(list, kLongestEntry));
  std::vector<std::string> words;
  for (std::sregex_token_iterator part(text.begin(), text.end(), kBetween, -1), end; part != end; ++part) {
    if (std::string word = trimmedEntry(std::regex_replace(trimmedEntry(part->str()), kAround, ""));
        !word.empty() && word.size() <= 200) {
      words.push_back(std::move(word));
    }
  }
  return words;
}

bool isSynonymsLabel(std::string_view label) { return contentUnder(std::string(label)) == Synonyms; }

void takeApartDescription(Entry& entry) {
  static const std::regex kSynonyms(
      R"(\s*\(?\b(?:also (?:known as|called)|synonyms?:|aka|a\.k\.a\.|alias(?:es)?:):?\s+([^.)]+)[.)]*)"
      R"(|\s*\(?(?:동의어|유의어|별칭) ?:\s*([^.)]+)[.)]*)",
      std::regex::icase);
  std::string text = entry.description.substr(0, entry.description.size() <= kLongestEntry ? kLongestEntry : 0);
  if (std::smatch found; std::regex_search(text, found, kSynonyms)) {
    std::ranges::move(listedWords(found.str(1) + found.str(2)), std::back_inserter(entry.synonyms));
    text = found.prefix().str() + found.suffix().str();
  }
  entry.description = text::trimmed(text::withoutTrailing(takeCodes(text, entry, false), " ,;"), " ");
}

std::optional<Entry> entryInLine(std::string_view line) {
  static const std::regex kEntry(
      R"(\s*(?:(?:[-*]|•|\d+\.) +)?([^:=(]{1,100}?)[*`]*(?: ?\(([^)]{1,200})\))?[*`]*(?: ?:[*]* |\s*=\s*| -{1,2} |\s*(?:—|–|：)\s*|\t+)(.+))");
  static const std::regex kAlso(R"(^(?:also(?: known as| called)?|aka|or):? )", std::regex::icase);
  static const std::regex kType(
      R"(^(?:(?:var)?char|text|(?:big|small)?int|numeric|decimal|date|time|bool|uuid|table|column))",
      std::regex::icase);
  const std::string text(text::firstBytes(line, kLongestEntry));
  std::smatch parts;
  if (!std::regex_match(text, parts, kEntry)) {
    return std::nullopt;
  }
  Entry entry{.term = trimmedEntry(parts.str(1)),
              .description = std::string(line.substr(static_cast<std::size_t>(parts.position(3))))};
  if (!std::regex_search(parts.str(2), kType)) {
    entry.synonyms = listedWords(std::regex_replace(parts.str(2), kAlso, ""));
  }
  return entry;
}

std::optional<EntryTable> EntryTable::headedBy(std::string_view row) {
  EntryTable table;
  std::ranges::transform(cellsOf(row), std::back_inserter(table.contents_), contentUnder);
  const auto has = [&](int content) { return std::ranges::count(table.contents_, content) > 0; };
  // Beside the name of a column, another name is a word for it.
  if (has(ColumnName)) {
    std::ranges::replace(table.contents_, TermName, Synonyms);
  }
  const bool names = has(TableName) || has(ColumnName) || has(TermName) || has(Code);
  return names && (has(Description) || has(Synonyms) || has(Codes)) ? std::optional(table) : std::nullopt;
}

Entry EntryTable::entryIn(std::string_view row) {
  const std::vector<std::string> cells = cellsOf(row.substr(0, row.size() <= kLongestEntry ? kLongestEntry : 0));
  Entry entry;
  std::string code;
  for (std::size_t i = 0; i < std::min(cells.size(), contents_.size()); ++i) {
    const std::string& cell = cells[i];
    if (contents_[i] == TableName) {
      entry.table = cell.empty() ? above_.table : cell;
    } else if (contents_[i] == ColumnName || contents_[i] == TermName) {
      entry.term = cell;
    } else if (contents_[i] == Description && entry.description.empty()) {
      entry.description = cell;
    } else if (contents_[i] == Synonyms) {
      std::ranges::move(listedWords(cell), std::back_inserter(entry.synonyms));
    } else if ((contents_[i] == Code || contents_[i] == Codes) && takeCodes(cell, entry, true) == cell) {
      code = contents_[i] == Code ? cell : code;
    }
  }
  if (!code.empty() && !entry.description.empty()) {
    entry.term = entry.term.empty() ? above_.term : entry.term;
    entry.codes.emplace_back(code, std::exchange(entry.description, {}));
  }
  above_ = entry;
  return entry;
}

}  // namespace coa::document
