#include "ask/query/checked_query.h"

#include <algorithm>

#include "ask/query/ontology_check.h"
#include "rdf/ntriples.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ask {
namespace {

// Also for a query that will not run.
void checkPrivileges(const TableColumns& reads, schema::Catalog& catalog) {
  for (const auto& [table, columns] : reads) {
    if (!mayRead({{table, {}}}, catalog)) {
      throw base::Error(sqlstate::kInsufficientPrivilege, "permission denied for table " + schema::quoteTable(table));
    }
    for (const std::string& column : columns) {
      if (!mayRead({{table, {column}}}, catalog)) {
        throw base::Error(
            sqlstate::kInsufficientPrivilege,
            "permission denied for column " + schema::quoteTable(table) + "." + schema::quoteIdentifier(column));
      }
    }
  }
}

// In a subquery the filter holds under any join, and nothing around it can rename the columns that it tests.
std::string filteredTable(const TableMention& mention, const ontology::Condition& filter,
                          const std::set<std::string>& reads, schema::Catalog& catalog) {
  if (mention.renamesColumns) {
    throw BadQuery(base::notSupported("a list of column aliases on table " + schema::quoteTable(mention.table)));
  }
  std::vector<std::string> columns;
  for (const schema::Column& column : catalog.table(mention.table)->columns) {
    if (reads.contains(column.name)) {
      columns.push_back(schema::quoteIdentifier(column.name));
    }
  }
  const std::string name = schema::quoteIdentifier(mention.table.name);
  return "(SELECT " + text::joinWords(columns, ", ") + (columns.empty() ? "" : " ") + "FROM " +
         schema::quoteTable(mention.table) + " WHERE " + filter.sql(name) + ")" +
         (mention.hasAlias ? "" : " AS " + name);
}

void confineSql(CheckedQuery& query, const Session& session, const std::optional<std::string>& now) {
  schema::Catalog& catalog = session.database.catalog();
  SqlParts parts = session.database.takeApart(query.written.text, session.knowledge.publishedColumns());
  checkPrivileges(parts.reads, catalog);
  TableColumns allowed = parts.reads;
  std::vector<Edit> edits;
  for (const TableMention& mention : parts.tables) {
    query.tables.insert(mention.table);
    std::set<std::string>& columns = allowed[mention.table];
    const ontology::Condition* filter = session.knowledge.filterOf(mention.table);
    if (filter == nullptr) {
      edits.push_back({mention.span, schema::quoteTable(mention.table)});
      continue;
    }
    columns.insert(filter->columns.begin(), filter->columns.end());
    edits.push_back({mention.span, filteredTable(mention, *filter, parts.reads[mention.table], catalog)});
  }
  checkPrivileges(allowed, catalog);
  for (const ClockReading& clock : now ? parts.clocks : std::vector<ClockReading>{}) {
    edits.push_back({clock.span, "CAST(TIMESTAMPTZ " + schema::quoteString(*now) + " AS " + clock.type + ")"});
  }
  query.constants = std::move(parts.constants);
  query.joins = std::move(parts.joins);
  query.statement = {withEdits(query.written.text, std::move(edits)), std::move(allowed)};
}

}  // namespace

CheckedQuery checkQuery(WrittenQuery query, const Session& session, const std::optional<std::string>& now) {
  CheckedQuery checked{std::move(query)};
  if (checked.written.language == QueryLanguage::Sql) {
    confineSql(checked, session, now);
  } else {
    checkAgainstOntology(checked, session, now.has_value());
    checked.statement.sql = session.database.compileSparql(checked.written.text);
  }
  return checked;
}

std::string qualifiedSql(const std::string& sql, const Session& session) {
  std::vector<Edit> edits;
  for (const TableMention& mention : session.database.takeApart(sql, session.knowledge.publishedColumns()).tables) {
    edits.push_back({mention.span, schema::quoteTable(mention.table)});
  }
  return withEdits(sql, std::move(edits));
}

std::string withEdits(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, [](const Edit& edit) { return edit.span.begin; });
  std::string edited;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    edited.append(text.substr(done, edit.span.begin - done)).append(edit.text);
    done = edit.span.end;
  }
  return edited.append(text.substr(done));
}

std::string stringLiteral(std::string_view value, QueryLanguage language) {
  if (language == QueryLanguage::Sql) {
    return schema::quoteString(value);
  }
  std::string literal;
  rdf::appendQuoted(literal, value);
  return literal;
}

}  // namespace coa::ask
