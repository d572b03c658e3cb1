#include "ask/query/stored_values.h"

#include <algorithm>

#include "ask/limits.h"
#include "schema/quoting.h"
#include "text/nearest.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

constexpr int kRowsForSpellings = 100;
constexpr int kRowsForNearest = 10000;

}  // namespace

bool StoredValues::areText(const std::vector<ColumnName>& columns) const {
  using enum schema::TypeKind;
  schema::Catalog& catalog = session_.database.catalog();
  return !columns.empty() && std::ranges::all_of(columns, [&](const ColumnName& column) {
    if (!mayRead({{column.table, {column.column}}}, catalog)) {
      return false;
    }
    const schema::TablePtr table = catalog.table(column.table);
    const schema::TypeKind kind = table->columns[*table->find(column.column)].type.kind;
    return kind == Text || kind == Char || kind == Enum;
  });
}

std::vector<std::string> StoredValues::fromCatalog(const std::string& words,
                                                   const std::vector<ColumnName>& columns) const {
  const auto isMeant = [folded = text::foldCase(words)](const std::string& each) {
    return text::foldCase(each) == folded;
  };
  std::set<std::string> codes;
  for (const ColumnName& column : columns) {
    const Member* member = session_.knowledge.outline().memberAt(column);
    if (member == nullptr) {
      continue;
    }
    for (const auto& [code, meanings] : member->shape.words.meanings) {
      if (isMeant(code) || std::ranges::any_of(meanings, isMeant)) {
        codes.insert(code);
      }
    }
    std::ranges::copy_if(member->shape.allowedValues, std::inserter(codes, codes.end()), isMeant);
  }
  return codes.contains(words) ? std::vector{words} : std::vector(codes.begin(), codes.end());
}

std::optional<std::vector<std::string>> StoredValues::find(const std::string& words,
                                                           const std::vector<ColumnName>& columns) {
  std::vector<std::string> known = fromCatalog(words, columns);
  if (known == std::vector{words} || std::ranges::any_of(columns, [&](const ColumnName& column) {
        return !select(column, "{0} = {1}", words, 1).empty();
      })) {
    return std::vector{words};
  }
  if (!known.empty()) {
    return known;
  }
  std::set<std::string> spellings;
  for (const ColumnName& column : columns) {
    for (std::string& value :
         select(column, "pg_catalog.lower({0}) = pg_catalog.lower({1})", words, kRowsForSpellings)) {
      spellings.insert(std::move(value));
    }
  }
  return lookUps_.cutShort ? std::nullopt : std::optional(std::vector(spellings.begin(), spellings.end()));
}

std::vector<std::string> StoredValues::nearest(const std::string& words, const std::vector<ColumnName>& columns) {
  return text::nearestNames(words, select(columns.at(0), "pg_catalog.length({0}) <= 200", "", kRowsForNearest));
}

std::vector<std::string> StoredValues::select(const ColumnName& column, const std::string& test,
                                              const std::string& value, int rows) {
  const int left = limits::kValueLookUpMilliseconds - static_cast<int>(lookUps_.milliseconds);
  lookUps_.cutShort |= left <= 0;
  if (lookUps_.cutShort) {
    return {};
  }
  const std::string asText = schema::quoteIdentifier(column.column) + "::pg_catalog.text";
  const ontology::Condition* filter = session_.knowledge.filterOf(column.table);
  const std::string sql =
      "SELECT DISTINCT value FROM (SELECT " + asText + " AS value FROM " + schema::quoteTable(column.table) +
      " WHERE " + fill(test, {asText, schema::quoteString(value)}) +
      (filter != nullptr ? " AND " + filter->sql() : "") + " LIMIT " + std::to_string(rows) + ") AS found";
  const Clock::time_point start = Clock::now();
  const std::optional<Rows> found = session_.database.run({sql}, rows, left);
  lookUps_.milliseconds += std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  ++lookUps_.statements;
  lookUps_.cutShort = !found;
  std::vector<std::string> values;
  for (std::size_t i = 0; found && i < found->rows.size(); ++i) {
    values.push_back(found->rows[i].cells[0].value_or(""));
  }
  return values;
}

void StoredValues::report(Inquiry& inquiry) {
  lookUps_.capMilliseconds = limits::kValueLookUpMilliseconds;
  inquiry.finishLookUps(lookUps_);
}

std::vector<std::string> meaningsOf(const QueryConstant& code, const Outline& outline) {
  std::vector<std::string> words;
  for (const ColumnName& column : code.columns) {
    const Member* member = outline.memberAt(column);
    if (member != nullptr && member->shape.words.meanings.contains(code.text)) {
      const std::vector<std::string>& meanings = member->shape.words.meanings.at(code.text);
      words.insert(words.end(), meanings.begin(), meanings.end());
    }
  }
  return words;
}

}  // namespace coa::ask
