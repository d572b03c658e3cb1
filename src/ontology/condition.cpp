#include "ontology/condition.h"

#include <nlohmann/json.hpp>

#include "ontology/terms.h"
#include "schema/quoting.h"
#include "text/names.h"

namespace coa::ontology {

std::string Condition::sql(std::string_view alias) const {
  const std::string qualifier = alias.empty() ? "" : std::string(alias) + '.';
  std::string result = pieces.at(0);
  for (std::size_t i = 0; i < columns.size(); ++i) {
    result += qualifier + schema::quoteIdentifier(columns[i]) + pieces.at(i + 1);
  }
  return result;
}

Condition bothOf(Condition left, const Condition& right) {
  left.text = '(' + left.text + ") AND (" + right.text + ')';
  left.pieces.front().insert(0, "(");
  left.pieces.back() += " AND " + right.pieces.at(0);
  left.pieces.insert(left.pieces.end(), right.pieces.begin() + 1, right.pieces.end());
  left.pieces.back() += ')';
  left.columns.insert(left.columns.end(), right.columns.begin(), right.columns.end());
  return left;
}

nlohmann::json storedCondition(const Condition& condition) {
  return {{"predicate", condition.text}, {"pieces", condition.pieces}, {"columns", condition.columns}};
}

Condition conditionFrom(const nlohmann::json& stored) {
  return {stored.at("predicate"), stored.at("pieces"), stored.at("columns")};
}

std::string tableMention(const schema::TableName& table) {
  return text::delimited(table.schema) + '.' + text::delimited(table.name);
}

// coa_internal.publish_filter() builds the same item.
base::Item filterItem(const schema::TableName& table, const Condition& filter) {
  nlohmann::json definition = storedCondition(filter);
  definition["table"] = storedTableName(table);
  return {std::string(kFilterItem), tableMention(table), definition.dump(), {}};
}

std::optional<Condition> tableFilter(const base::Version& version, const schema::TableName& table) {
  const std::optional<std::string> definition = version.definition(kFilterItem, tableMention(table));
  return definition ? std::optional(conditionFrom(nlohmann::json::parse(*definition))) : std::nullopt;
}

std::map<schema::TableName, Condition> tableFilters(const base::Version& version) {
  std::map<schema::TableName, Condition> filters;
  for (const base::Item& item : version.items(kFilterItem)) {
    const nlohmann::json definition = nlohmann::json::parse(item.definition);
    filters.emplace(tableNameFrom(definition.at("table")), conditionFrom(definition));
  }
  return filters;
}

}  // namespace coa::ontology
