#include "ontology/terms.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

namespace coa::ontology {
namespace {

using nlohmann::json;

// In the order of the enumerators.
constexpr std::array<std::string_view, 7> kRoleNames = {"other",  "identifier", "name", "category",
                                                        "amount", "time",       "flag"};

// coa_internal.words() builds the same object.
json stored(const Words& words) {
  return {{"description", words.description},
          {"synonyms", words.synonyms},
          {"meanings", words.meanings},
          {"origin", words.origin}};
}

json stored(const PropertyShape& shape) {
  json result = {{"property", shape.property},         {"label", shape.label},
                 {"words", stored(shape.words)},       {"origin", shape.origin},
                 {"columns", shape.columns},           {"required", shape.required},
                 {"single_valued", shape.singleValued}};
  if (!shape.link) {
    result["datatype"] = shape.datatype;
    result["sql_type"] = shape.sqlType;
    result["allowed_values"] = shape.allowedValues;
    result["role"] = nameOf(shape.role);
    result["personal"] = shape.personal;
    for (const ValueRule& rule : shape.rules) {
      result["rules"].push_back(
          {{"constraint", rule.constraint}, {"property", rule.property}, {"number", rule.number}, {"link", rule.link}});
    }
    return result;
  }
  result["link"] = {
      {"class", shape.link->classIri}, {"table", storedTableName(shape.link->table)}, {"columns", shape.link->columns}};
  if (shape.link->junction) {
    result["link"]["junction"] = storedTableName(*shape.link->junction);
  }
  return result;
}

LinkTarget linkTargetFrom(const json& link) {
  return {.classIri = link.at("class"),
          .table = tableNameFrom(link.at("table")),
          .columns = link.at("columns"),
          .junction = link.contains("junction") ? std::optional(tableNameFrom(link.at("junction"))) : std::nullopt};
}

std::vector<ValueRule> valueRulesFrom(const json& shape) {
  std::vector<ValueRule> rules;
  for (const json& rule : shape.value("rules", json::array())) {
    rules.push_back({rule.at("constraint"), rule.at("property"), rule.at("number"), rule.value("link", "")});
  }
  return rules;
}

PropertyShape propertyShapeFrom(const json& shape) {
  return {.property = shape.at("property"),
          .label = shape.at("label"),
          .words = wordsFrom(shape.at("words")),
          .origin = shape.at("origin"),
          .columns = shape.at("columns"),
          .required = shape.at("required"),
          .singleValued = shape.at("single_valued"),
          .datatype = shape.value("datatype", ""),
          .sqlType = shape.value("sql_type", ""),
          .allowedValues = shape.value("allowed_values", std::vector<std::string>()),
          .link = shape.contains("link") ? std::optional(linkTargetFrom(shape.at("link"))) : std::nullopt,
          .role = columnRoleNamed(shape.value("role", "")),
          .personal = shape.value("personal", false),
          .rules = valueRulesFrom(shape)};
}

}  // namespace

std::string_view nameOf(ColumnRole role) { return kRoleNames.at(static_cast<std::size_t>(role)); }

ColumnRole columnRoleNamed(std::string_view name) {
  const auto* found = std::ranges::find(kRoleNames, name);
  return found == kRoleNames.end() ? ColumnRole::Other : static_cast<ColumnRole>(found - kRoleNames.begin());
}

base::Item toItem(const Class& term) {
  json definition = {{"label", term.label}, {"words", stored(term.words)}, {"table", storedTableName(term.table)},
                     {"key", term.key},     {"row_path", term.rowPath},    {"superclasses", term.superClasses}};
  std::vector<std::string> mentions = term.superClasses;
  if (term.condition) {
    definition["condition"] = storedCondition(*term.condition);
  } else {
    mentions.push_back(tableMention(term.table));
  }
  if (!term.inferredKey.empty()) {
    definition["inferred_key"] = term.inferredKey;
  }
  return {std::string(base::item_kind::kClass), term.iri, definition.dump(), std::move(mentions)};
}

base::Item toItem(const Property& term) {
  const json definition = {{"label", term.label},
                           {"kind", term.kind == PropertyKind::Link ? "link" : "literal"},
                           {"words", stored(term.words)}};
  return {std::string(base::item_kind::kProperty), term.iri, definition.dump(), {}};
}

base::Item toItem(const Shape& shape) {
  json definition = {
      {"class", shape.targetClass}, {"table", storedTableName(shape.table)}, {"properties", json::array()}};
  std::vector<std::string> mentions = {tableMention(shape.table), shape.targetClass};
  for (const PropertyShape& property : shape.properties) {
    definition["properties"].push_back(stored(property));
    mentions.push_back(property.property);
  }
  return {std::string(base::item_kind::kShape), shape.iri, definition.dump(), std::move(mentions)};
}

Class classFrom(const std::string& name, const std::string& definition) {
  const json term = json::parse(definition);
  return {.iri = name,
          .label = term.at("label"),
          .words = wordsFrom(term.at("words")),
          .table = tableNameFrom(term.at("table")),
          .key = term.at("key"),
          .rowPath = term.at("row_path"),
          .superClasses = term.at("superclasses"),
          .inferredKey = term.value("inferred_key", std::vector<std::string>()),
          .condition = term.contains("condition") ? std::optional(conditionFrom(term.at("condition"))) : std::nullopt};
}

Property propertyFrom(const std::string& name, const std::string& definition) {
  const json term = json::parse(definition);
  return {.iri = name,
          .label = term.at("label"),
          .kind = term.at("kind") == "link" ? PropertyKind::Link : PropertyKind::Literal,
          .words = wordsFrom(term.at("words"))};
}

Shape shapeFrom(const std::string& name, const std::string& definition) {
  const json term = json::parse(definition);
  Shape shape{.iri = name, .targetClass = term.at("class"), .table = tableNameFrom(term.at("table"))};
  for (const json& property : term.at("properties")) {
    shape.properties.push_back(propertyShapeFrom(property));
  }
  return shape;
}

Words wordsFrom(const json& stored) {
  return {.description = stored.at("description"),
          .synonyms = stored.at("synonyms"),
          .meanings = stored.at("meanings"),
          .origin = stored.at("origin")};
}

json storedTableName(const schema::TableName& table) { return {{"schema", table.schema}, {"name", table.name}}; }

schema::TableName tableNameFrom(const json& stored) { return {stored.at("schema"), stored.at("name")}; }

}  // namespace coa::ontology
