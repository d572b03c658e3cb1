#include "metric/scope.h"

#include <algorithm>

#include "base/cancellation.h"
#include "schema/quoting.h"
#include "text/nearest.h"

namespace coa::metric {

using sqltext::Node;

Scope::Scope(const PublishedTables& published, const std::vector<schema::TableName>& pinned) {
  for (const schema::TableName& name : pinned) {
    const auto found = published.find(name);
    if (found == published.end()) {
      withdrawn_ = name;
    } else {
      tables_.push_back(&*found);
    }
  }
  if (pinned.empty()) {
    for (const auto& table : published) {
      tables_.push_back(&table);
    }
  }
}

// Left until a name is resolved, since a pure formula does not care where its metrics used to be.
void Scope::checkComplete() const {
  if (withdrawn_) {
    throw base::Error(sqlstate::kUndefinedTable,
                      "table " + schema::quoteTable(*withdrawn_) + " is no longer published");
  }
}

TableSet Scope::all() const { return named({}, 0); }

// The tables that the first parts of a name may stand for.
TableSet Scope::named(const std::vector<std::string>& name, std::size_t parts) const {
  base::checkpoint();
  TableSet found;
  for (const auto* entry : tables_) {
    const schema::TableName& table = entry->first;
    if (parts == 0 || (parts <= 2 && table.name == name[parts - 1] && (parts == 1 || table.schema == name[0]))) {
      found.insert(table);
    }
  }
  return found;
}

TableSet Scope::owners(const Node& column) const {
  checkComplete();
  if (column.star) {
    throw base::Error(sqlstate::kSyntaxError, sqltext::spell(column) + " can only be the argument of count");
  }
  const TableSet tables = named(column.name, column.name.size() - 1);
  if (tables.empty()) {
    throw unknownTable(column.name, std::max<std::size_t>(column.name.size() - 1, 1));
  }
  TableSet found;
  for (const auto* entry : tables_) {
    if (entry->second.contains(column.name.back()) && tables.contains(entry->first)) {
      found.insert(entry->first);
    }
  }
  if (found.empty()) {
    throw unknownColumn(column, tables);
  }
  return found;
}

TableSet Scope::counted(const Node& call) const {
  if (call.text == "count") {
    checkComplete();
  }
  if (call.text != "count" || call.distinct || call.arguments.size() != 1 ||
      call.arguments[0].kind != sqltext::NodeKind::Name) {
    return {};
  }
  const Node& argument = call.arguments[0];
  TableSet tables = named(argument.name, argument.name.size());
  if (argument.star && tables.empty()) {
    throw unknownTable(argument.name, argument.name.size());
  }
  if (!argument.star && argument.name.size() == 2) {
    // As in SQL, a.b is a column of table a before it is anything else.
    for (const auto* entry : tables_) {
      if (entry->first.name == argument.name[0] && entry->second.contains(argument.name[1])) {
        return {};
      }
    }
  }
  return tables;
}

base::Error Scope::unknownTable(const std::vector<std::string>& name, std::size_t parts) const {
  const Node written{.name = {name.begin(), name.begin() + static_cast<std::ptrdiff_t>(parts)}};
  std::vector<std::string> known;
  known.reserve(tables_.size());
  for (const auto* entry : tables_) {
    known.push_back(parts > 1 ? schema::quoteTable(entry->first) : schema::quoteIdentifier(entry->first.name));
  }
  return base::Error(sqlstate::kUndefinedTable, "table " + sqltext::spell(written) + " is not published")
      .withHint(suggestion(sqltext::spell(written), known, "The view coa.classes lists the published tables."));
}

base::Error Scope::unknownColumn(const Node& column, const TableSet& tables) const {
  const bool bare = column.name.size() == 1;
  std::vector<std::string> known;
  for (const auto* entry : tables_) {
    if (tables.contains(entry->first)) {
      std::ranges::transform(entry->second, std::back_inserter(known), schema::quoteIdentifier);
    }
    if (bare) {
      known.push_back(schema::quoteIdentifier(entry->first.name));
    }
  }
  return base::Error(sqlstate::kUndefinedColumn, "column " + sqltext::spell(column) + " is not published")
      .withHint(suggestion(column.name.back(), known, "The view coa.properties lists the published columns."));
}

std::string suggestion(const std::string& unknown, const std::vector<std::string>& known, const std::string& fallback) {
  std::string list;
  for (const std::string& name : text::nearestNames(unknown, known)) {
    list += (list.empty() ? "" : " or ") + name;
  }
  return list.empty() ? fallback : "Did you mean " + list + "?";
}

}  // namespace coa::metric
