#include "ontology/terms.h"

#include <nlohmann/json.hpp>

#include "text/names.h"

namespace coa::ontology {
namespace {

using nlohmann::json;

json stored(const schema::TableName& table) { return {{"schema", table.schema}, {"name", table.name}}; }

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
    return result;
  }
  result["link"] = {
      {"class", shape.link->classIri}, {"table", stored(shape.link->table)}, {"columns", shape.link->columns}};
  if (shape.link->junction) {
    result["link"]["junction"] = stored(*shape.link->junction);
  }
  return result;
}

LinkTarget linkTargetFrom(const json& link) {
  return {.classIri = link.at("class"),
          .table = tableNameFrom(link.at("table")),
          .columns = link.at("columns"),
          .junction = link.contains("junction") ? std::optional(tableNameFrom(link.at("junction"))) : std::nullopt};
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
          .link = shape.contains("link") ? std::optional(linkTargetFrom(shape.at("link"))) : std::nullopt};
}

}  // namespace

std::string tableMention(const schema::TableName& table) {
  return text::delimited(table.schema) + '.' + text::delimited(table.name);
}

base::Item toItem(const Class& term) {
  const json definition = {{"label", term.label}, {"words", stored(term.words)}, {"table", stored(term.table)},
                           {"key", term.key},     {"row_path", term.rowPath},    {"superclasses", term.superClasses}};
  std::vector<std::string> mentions = term.superClasses;
  mentions.push_back(tableMention(term.table));
  return {std::string(base::item_kind::kClass), term.iri, definition.dump(), std::move(mentions)};
}

base::Item toItem(const Property& term) {
  const json definition = {{"label", term.label},
                           {"kind", term.kind == PropertyKind::Link ? "link" : "literal"},
                           {"words", stored(term.words)}};
  return {std::string(base::item_kind::kProperty), term.iri, definition.dump(), {}};
}

base::Item toItem(const Shape& shape) {
  json definition = {{"class", shape.targetClass}, {"table", stored(shape.table)}, {"properties", json::array()}};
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
          .superClasses = term.at("superclasses")};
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

schema::TableName tableNameFrom(const json& stored) { return {stored.at("schema"), stored.at("name")}; }

}  // namespace coa::ontology
