#include "metric/whole_select.h"

#include <nlohmann/json.hpp>

#include "schema/quoting.h"
#include "sqltext/shorthand.h"

namespace coa::metric {
namespace {

// A string has no type of its own, so it takes that of what it meets.
std::string sqlOfParameter(const std::string& json) {
  const nlohmann::json value = nlohmann::json::parse(json);
  if (value.is_string()) {
    return " " + schema::quoteString(value.get<std::string>()) + " ";
  }
  return "(" + json + ")";
}

}  // namespace

schema::TablePtr tableOfSelect(Context& context, const Definition& definition) {
  const std::string sql = sqltext::replaceParameters(definition.expression, [&](const std::string& name) {
    context.parameters.insert(name);
    for (const Parameters* values : {&context.query.parameters, &definition.parameters}) {
      if (const auto found = values->find(name); found != values->end()) {
        return sqlOfParameter(found->second);
      }
    }
    if (context.needsParameters) {
      throw base::Error(sqlstate::kUndefinedParameter,
                        "metric \"" + definition.name + "\" needs a value for its parameter :" + name)
          .withHint("Give the option {\"params\": {\"" + name + "\": ...}}.");
    }
    return std::string(" NULL ");
  });
  const schema::TablePtr checked = context.catalog.query(sql, context.library.model().exposed());
  if (!checked || checked->columns.empty()) {
    throw base::Error(sqlstate::kInvalidObjectDefinition,
                      "the SELECT of metric \"" + definition.name + "\" gives no value");
  }
  context.hasSelect = true;
  schema::Table table = *checked;
  table.name.name = definition.name;
  return std::make_shared<const schema::Table>(std::move(table));
}

int valueColumnOf(const schema::Table& table) {
  if (const std::optional<int> named =
          table.find(table.name.name) ? table.find(table.name.name) : table.find("value")) {
    return *named;
  }
  const int last = static_cast<int>(table.columns.size()) - 1;
  for (int i = last; i >= 0; --i) {
    if (table.columns[i].type.isNumber()) {
      return i;
    }
  }
  return last;
}

relational::ExprPtr onlyValueOf(const relational::ExprPtr& column) {
  return relational::aggregate("coa_runtime.only_value", {column}, column->type);
}

}  // namespace coa::metric
