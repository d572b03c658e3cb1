#include "mapping/filtered_tables.h"

#include <algorithm>

#include "mapping/published_tables.h"

namespace coa::mapping {
namespace {

void restrictTable(SqlQuery& query, std::size_t table, const std::optional<ontology::Condition>& condition) {
  if (!condition) {
    return;
  }
  SqlFragment& fragment = query.conditions.emplace_back(SqlFragment{condition->pieces, {}, schema::TypeKind::Boolean});
  for (const std::string& column : condition->columns) {
    fragment.columns.push_back({table, column});
  }
}

void passColumnThrough(SqlQuery& query, const std::string& name) {
  if (std::ranges::find(query.columns, name, &QueryColumn::name) == query.columns.end()) {
    query.columns.push_back({name, {{}, {{0, name}}}});
  }
}

template <class Elements, class NameOf>
RuleTable withMoreColumns(RuleTable table, const Elements& elements, NameOf name) {
  const bool isFilteredTable = table.query && !table.name.name.empty();
  if (isFilteredTable) {
    SqlQuery query = *table.query;
    for (const auto& element : elements) {
      passColumnThrough(query, element.*name);
    }
    table.query = std::make_shared<const SqlQuery>(std::move(query));
  }
  return table;
}

}  // namespace

RuleTable filteredTable(const TriplesMap& map, const base::Version& version) {
  SqlQuery query = map.query.value_or(SqlQuery{.tables = {map.table}});
  for (std::size_t i = 0; !query.opaque && i < query.tables.size(); ++i) {
    restrictTable(query, i, ontology::tableFilter(version, query.tables[i]));
  }
  restrictTable(query, 0, map.condition);
  if (!map.query) {
    if (query.conditions.empty()) {
      return {map.table, map.assertedKeys};
    }
    ColumnsByMap used;
    noteColumnsUsed(map, used);
    for (const std::string& name : used.at(map.name)) {
      passColumnThrough(query, name);
    }
  }
  return {map.table, map.assertedKeys, {}, std::make_shared<const SqlQuery>(std::move(query))};
}

RuleTable asParent(RuleTable table, const std::vector<JoinCondition>& conditions) {
  table.joinToFirst = conditions;
  return withMoreColumns(std::move(table), conditions, &JoinCondition::parent);
}

RuleTable withColumnsOf(RuleTable table, const RuleTable& parent) {
  return parent.query ? withMoreColumns(std::move(table), parent.query->columns, &QueryColumn::name) : table;
}

}  // namespace coa::mapping
