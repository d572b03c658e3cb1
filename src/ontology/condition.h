#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/version.h"
#include "schema/table.h"

namespace coa::ontology {

// Guarded SQL over one table's own columns: pieces[0] columns[0] pieces[1] ... It can stand beside AND as it is.
struct Condition {
  std::string text;  // As it was written.
  std::vector<std::string> pieces;
  std::vector<std::string> columns;

  // Each column is qualified by the alias, which is SQL, if there is one.
  std::string sql(std::string_view alias = "") const;
  bool operator==(const Condition&) const = default;
};

Condition bothOf(Condition left, const Condition& right);

nlohmann::json storedCondition(const Condition& condition);
Condition conditionFrom(const nlohmann::json& stored);

// How an item mentions a table: "schema"."table", always quoted.
std::string tableMention(const schema::TableName& table);

// A table's filter: the rows that fail it are in no answer. Its item is named as the table is mentioned.
inline constexpr std::string_view kFilterItem = "filter";
base::Item filterItem(const schema::TableName& table, const Condition& filter);
std::optional<Condition> tableFilter(const base::Version& version, const schema::TableName& table);
std::map<schema::TableName, Condition> tableFilters(const base::Version& version);

}  // namespace coa::ontology
