#include "metric/interchange/exported_sql.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "metric/functions.h"
#include "schema/quoting.h"
#include "sqltext/shorthand.h"
#include "sqltext/tokens.h"

namespace coa::metric::interchange {
namespace {

using schema::quoteIdentifier;

std::vector<std::string> foldedParts(const Reference& name) {
  std::vector<std::string> parts;
  parts.reserve(name.parts.size());
  for (const NamePart& part : name.parts) {
    parts.push_back(part.quoted ? part.text : sqltext::folded(part.text));
  }
  return parts;
}

// These can be written as conditions on the aggregates, or left out.
bool isWrapper(const std::string& function) {
  return function == "filtered" || function == "timed" || function == "fill_periods";
}

bool callsMoreThanSql(const std::string& sql) {
  static const std::vector<std::string> kOwnCalls = metricFunctionNames();
  return callsAny(sql, [](const std::string& function) {
    return !isWrapper(function) && std::ranges::count(kOwnCalls, function) > 0;
  });
}

}  // namespace

ExportedSql::ExportedSql(Library& library) : library_(library), model_(library.model()) {
  std::multiset<std::string> taken;
  for (const auto& [name, table] : model_.tables()) {
    taken.insert(sqltext::folded(name.name));
  }
  for (const auto& [name, table] : model_.tables()) {
    std::string dataset = name.name;
    if (taken.count(sqltext::folded(dataset)) > 1) {
      for (dataset = name.schema + "_" + name.name; taken.contains(sqltext::folded(dataset));) {
        dataset += '_';
      }
      taken.insert(sqltext::folded(dataset));
    }
    datasets_[&table] = dataset;
  }
}

// Only "[schema.]table" before the column changes. The links in front of it have the same names everywhere.
std::optional<std::string> ExportedSql::withDataset(const Reference& name,
                                                    const std::vector<schema::TableName>& pinned) const {
  const std::vector<std::string> parts = foldedParts(name);
  std::size_t qualifiers = parts.size() - (name.star ? 0 : 1);
  Tables tables = qualifiers == 0 ? Tables() : model_.tablesNamed(parts[--qualifiers]);
  const auto inSchema = [&](const ModelTable* table) { return table->name.schema == parts[qualifiers - 1]; };
  if (qualifiers > 0 && std::ranges::any_of(tables, inSchema)) {
    std::erase_if(tables, std::not_fn(inSchema));
    --qualifiers;
  } else if (tables.size() > 1) {
    std::erase_if(tables, [&](const ModelTable* table) { return std::ranges::count(pinned, table->name) == 0; });
  }
  if (tables.size() != 1) {
    return std::nullopt;
  }
  std::string out;
  for (std::size_t i = 0; i < qualifiers; ++i) {
    out += quoteIdentifier(parts[i]) + ".";
  }
  const std::string& last = parts.back();
  return out + quoteIdentifier(datasetOf(*tables[0])) + "." +
         (name.star ? "*" : quoteIdentifier(tables[0]->findColumn(last).value_or(last)));
}

std::string ExportedSql::exact(const std::string& sql, const std::vector<schema::TableName>& pinned) const {
  const auto rename = [&](const Reference& name) { return withDataset(name, pinned); };
  return sqltext::isSelect(sql) ? sql : rewriteSql(sql, {.name = rename, .asWritten = true});
}

// OSI has no way to choose between paths, so a link stays in front where it does choose.
std::optional<std::string> ExportedSql::column(const Reference& name, const Scope& scope, const Tables& homes) const {
  const sqltext::Node node{.kind = sqltext::NodeKind::Name, .name = foldedParts(name)};
  const auto isOwn = [&](const ModelTable* home) {
    return node.name.size() == 1 ? home->findColumn(node.name[0]).has_value()
                                 : node.name[node.name.size() - 2] == home->name.name;
  };
  Tables nearestFirst = homes;
  std::ranges::stable_partition(nearestFirst, isOwn);
  for (const ModelTable* home : nearestFirst) {
    try {
      const Reached reached = scope.column(*home, node);
      const std::string spelled = quoteIdentifier(datasetOf(*reached.table)) + "." + quoteIdentifier(reached.column);
      const bool isOnlyPath = reached.path.empty() || (reached.table != home && model_.routes(*home, *reached.table) ==
                                                                                    std::vector<Path>{reached.path});
      return isOnlyPath ? spelled : withDataset(name, {reached.table->name});
    } catch (const base::Error&) {
      continue;  // It is another table's, or no column at all.
    }
  }
  return std::nullopt;
}

// What to count for the rows of a table: its key, since * does not say whose rows.
std::optional<std::string> ExportedSql::rows(const Reference& name, const Scope& scope, const Tables& homes) const {
  const sqltext::Node argument{.kind = sqltext::NodeKind::Name, .name = foldedParts(name), .star = name.star};
  const Tables counted =
      name.parts.empty() ? homes
                         : scope.counted({.kind = sqltext::NodeKind::Call, .text = "count", .arguments = {argument}});
  if (counted.size() != 1) {
    return std::nullopt;
  }
  const ModelTable& table = *counted[0];
  return quoteIdentifier(datasetOf(table)) + "." + (table.keys.empty() ? "*" : quoteIdentifier(table.keys[0].at(0)));
}

std::string ExportedSql::writtenOut(const Definition& definition, const std::string& formula,
                                    const std::optional<std::string>& filter,
                                    std::vector<std::string> conditions) const {
  base::checkpoint();
  const Scope scope(model_, tablesNamedBy(definition));
  Tables homes;
  for (const schema::TableName& table : definition.tables) {
    homes.push_back(model_.find(table));
  }
  const auto ofRows = [&](const Reference& name) -> std::optional<std::string> {
    const std::optional<std::string> counted = name.counted ? rows(name, scope, homes) : std::nullopt;
    return counted || name.star ? counted : column(name, scope, homes);
  };
  if (filter) {
    conditions.push_back(rewriteSql(*filter, {.name = ofRows}));
  }
  const auto underConditions = [&](const std::string& sql) {
    return conditions.empty() ? sql : "filtered(" + sql + ", " + allOf(conditions) + ")";
  };
  if (callsMoreThanSql(formula)) {
    return underConditions(exact(formula, tablesNamedBy(definition)));
  }
  const auto ofFormula = [&](const Reference& name) -> std::optional<std::string> {
    const Metric* used = name.inAggregate || name.parts.size() != 1 ? nullptr : library_.find(foldedParts(name)[0]);
    if (used == nullptr) {
      return ofRows(name);
    }
    const Definition& inner = used->definition;
    return used->isSelect || !inner.roles.empty() || callsMoreThanSql(inner.expression)
               ? underConditions(quoteIdentifier(inner.name))
               : asOperand(writtenOut(inner, inner.expression, inner.filter, conditions));
  };
  const auto unwrap = [&](const std::string& function,
                          const std::vector<std::string>& arguments) -> std::optional<std::string> {
    if (!isWrapper(function)) {
      return std::nullopt;
    }
    const auto condition = function == "filtered" ? std::optional(arguments.back()) : std::nullopt;
    return asOperand(writtenOut(definition, arguments[0], condition, conditions));
  };
  return rewriteSql(formula, {.name = ofFormula, .call = unwrap, .filter = allOf(conditions), .portable = true});
}

std::string ExportedSql::standard(const Definition& definition) const {
  try {
    return sqltext::isSelect(definition.expression)
               ? definition.expression
               : writtenOut(definition, definition.expression, definition.filter, {});
  } catch (const base::Error&) {
    // Written out it is too long, or it names a table that is no longer published.
    return definition.filter ? "filtered(" + definition.expression + ", " + *definition.filter + ")"
                             : definition.expression;
  }
}

std::string ExportedSql::standard(const ComputedDimension& dimension) const {
  const Scope scope(model_, {dimension.table});
  const ModelTable* home = model_.find(dimension.table);
  const std::string own = quoteIdentifier(datasetOf(*home)) + ".";
  const auto bare = [&](const Reference& name) -> std::optional<std::string> {
    const std::optional<std::string> found = name.star ? std::nullopt : column(name, scope, {home});
    return found && found->starts_with(own) ? found->substr(own.size()) : found;
  };
  return rewriteSql(dimension.expression, {.name = bare, .portable = true});
}

}  // namespace coa::metric::interchange
