#include "mapping/import_tables.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "text/clip.h"
#include "text/names.h"
#include "text/nearest.h"
#include "text/trim.h"

namespace coa::mapping {
namespace {

// SQL:2008, and the dialects on the list that R2RML points to. The server has the last word on what it can read.
constexpr auto kSqlVersions = std::to_array<std::string_view>(
    {"SQL2008", "PostgreSQL", "Oracle", "MySQL", "MSSQLServer", "HSQLDB", "DB2", "Informix", "Ingres", "Progress",
     "SybaseASE", "SybaseSQLAnywhere", "Virtuoso", "Firebird"});

enum class Fold : std::uint8_t { Lower, None, Upper };

struct Identifier {
  std::string text;
  bool quoted = false;

  // Only ASCII folds, and a long name is cut, as in the server.
  std::string folded(Fold fold) const {
    constexpr std::size_t kLongest = 63;
    std::string name(text::firstBytes(text, kLongest));
    const char from = fold == Fold::Lower ? 'A' : 'a';
    for (char& c : name) {
      if (!quoted && fold != Fold::None && c >= from && c < from + 26) {
        c = static_cast<char>(c ^ 0x20);
      }
    }
    return name;
  }
};

Identifier readIdentifier(std::string_view written, const Statement& place) {
  const std::string text = text::trimmed(written);
  const bool quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
  const std::string inner = quoted ? text.substr(1, text.size() - 2) : text;
  Identifier identifier{"", quoted};
  bool valid = !inner.empty();
  for (std::size_t i = 0; valid && i < inner.size(); ++i) {
    identifier.text += inner[i];
    if (inner[i] == '"') {
      ++i;
      valid = quoted && i < inner.size() && inner[i] == '"';
    }
  }
  if (!valid) {
    throw LocatedError(
        place.line, {sqlstate::kSyntaxError,
                     "'" + std::string(written) + "' in " + std::string(place.property) + " is not a SQL identifier"});
  }
  return identifier;
}

std::vector<Identifier> readDottedName(const Statement& name) {
  const std::string_view text = name.text();
  std::vector<Identifier> parts;
  std::size_t start = 0;
  bool inQuotes = false;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == '.' && !inQuotes)) {
      parts.push_back(readIdentifier(text.substr(start, i - start), name));
      start = i + 1;
    } else if (text[i] == '"') {
      inQuotes = !inQuotes;
    }
    if (parts.size() > 3) {
      throw LocatedError(name.line,
                         {sqlstate::kSyntaxError, "table name " + name.text() + " has too many dotted parts"});
    }
  }
  return parts;
}

std::string quotedAlternatives(const std::vector<std::string>& names) {
  std::string list;
  for (const std::string& name : names) {
    list += (list.empty() ? "" : " or ") + text::delimited(name);
  }
  return list;
}

void checkSqlVersions(Resource& view) {
  for (const Statement* version : view.all("rr:sqlVersion")) {
    const std::string_view iri = version->iri();
    if (iri.starts_with(rdf::kRr) && std::ranges::count(kSqlVersions, iri.substr(rdf::kRr.size())) == 0) {
      throw version->invalid("unknown SQL version <" + std::string(iri) + ">", "Write rr:SQL2008, or leave it out.");
    }
  }
}

}  // namespace

const std::string& ImportedTable::column(std::string_view identifier, const Statement& place) const {
  const Identifier wanted = readIdentifier(identifier, place);
  // The server folds to lower case, and standard SQL to upper.
  for (const Fold fold : {Fold::Lower, Fold::None, Fold::Upper}) {
    const auto found = columns.find(wanted.folded(fold));
    if (found != columns.end() && (fold != Fold::None || ignoresCase)) {
      return *found;
    }
  }
  const std::string lower = wanted.folded(Fold::Lower);
  std::vector<std::string> alike;
  for (const std::string& name : columns) {
    if (ignoresCase && !wanted.quoted && Identifier{name}.folded(Fold::Lower) == lower) {
      alike.push_back(name);
    }
  }
  if (alike.size() == 1) {
    return *columns.find(alike[0]);
  }
  const std::string where = query ? "the SQL query" : "table " + table.schema + '.' + table.name;
  const std::string shown = "column " + text::delimited(wanted.text);
  base::Error error = alike.empty() ? base::Error(sqlstate::kUndefinedColumn, shown + " does not exist in " + where)
                                    : base::Error(sqlstate::kAmbiguousColumn, shown + " is ambiguous in " + where);
  if (alike.empty()) {
    alike = text::nearestNames(wanted.text, {columns.begin(), columns.end()});
  }
  throw LocatedError(place.line,
                     std::move(error).withHint(alike.empty() ? ""
                                                             : "Did you mean " + quotedAlternatives(alike) +
                                                                   "? A name in double quotes keeps its case."));
}

const ImportedTable& TableResolver::resolve(Resource& logicalTable) {
  const Statement* name = logicalTable.atMostOne("rr:tableName");
  const Statement* sql = logicalTable.atMostOne("rr:sqlQuery");
  if ((name == nullptr) == (sql == nullptr)) {
    throw LocatedError(logicalTable.line, {sqlstate::kInvalidObjectDefinition,
                                           "a logical table needs exactly one of rr:tableName and rr:sqlQuery"});
  }
  if (sql != nullptr) {
    checkSqlVersions(logicalTable);
  }
  logicalTable.finish(sql != nullptr ? "a logical table" : "a logical table with rr:tableName");
  const Statement& given = sql != nullptr ? *sql : *name;
  const std::pair key(given.property, given.text());
  if (const auto found = known_.find(key); found != known_.end()) {
    return found->second;
  }
  try {
    return known_.emplace(key, sql != nullptr ? queryTable(given) : namedTable(given)).first->second;
  } catch (const base::Error& error) {
    throw LocatedError(given.line, error);
  }
}

ImportedTable TableResolver::namedTable(const Statement& name) {
  const std::vector<Identifier> parts = readDottedName(name);
  for (const Fold fold : {Fold::Lower, Fold::None, Fold::Upper}) {
    std::vector<std::string> exact;
    exact.reserve(parts.size());
    for (const Identifier& part : parts) {
      exact.push_back(part.folded(fold));
    }
    if (const std::optional<SourceTable> found = source_.findTable(exact)) {
      return {found->name, std::nullopt, {found->columns.begin(), found->columns.end()}, !parts.back().quoted};
    }
  }
  throw base::Error(sqlstate::kUndefinedTable, "table " + name.text() + " does not exist")
      .withHint(parts.size() == 1 ? "Put its schema in front, or in search_path." : "");
}

ImportedTable TableResolver::queryTable(const Statement& sql) {
  ImportedTable described{.query = source_.describeQuery(sql.text())};
  for (const QueryColumn& column : described.query->columns) {
    if (!described.columns.insert(column.name).second) {
      throw base::Error(sqlstate::kDuplicateColumn,
                        "SQL query has more than one column " + text::delimited(column.name))
          .withHint("Give each a name of its own with AS.");
    }
  }
  return described;
}

}  // namespace coa::mapping
