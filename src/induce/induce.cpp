#include "induce/induce.h"

#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "induce/draft.h"
#include "metric/definition.h"

namespace coa::induce {
namespace {

using nlohmann::json;

std::vector<SourceRule> sourceRulesFrom(const json& list) {
  std::vector<SourceRule> rules;
  for (const json& rule : list) {
    rules.push_back({rule.at("constraint"), rule.value("column", ""), rule.value("value", ""),
                     rule.value("via", ColumnNames()),
                     rule.contains("parent") ? ontology::tableNameFrom(rule.at("parent")) : schema::TableName()});
  }
  return rules;
}

DefinedClass definedClassFrom(const json& defined) {
  return {defined.at("name"), ontology::conditionFrom(defined.at("condition")),
          ontology::wordsFrom(defined.at("words"))};
}

base::Item suggestedMetricFrom(const json& suggested, const schema::TableName& table) {
  const auto optionalText = [&](const char* key) {
    return suggested.contains(key) ? std::optional(suggested.at(key).get<std::string>()) : std::nullopt;
  };
  metric::Definition definition{.name = suggested.at("name"),
                                .expression = suggested.at("expression"),
                                .timeColumn = optionalText("time_column"),
                                .filter = optionalText("filter"),
                                .synonyms = suggested.value("synonyms", std::vector<std::string>()),
                                .description = optionalText("description"),
                                .origin = suggested.at("origin"),
                                .tables = {table}};
  static const std::map<std::string, metric::Nature> kNatures = {
      {"whole sum", metric::Nature::WholeSum}, {"sum", metric::Nature::Sum}, {"average", metric::Nature::Average}};
  if (const auto nature = kNatures.find(suggested.value("nature", "")); nature != kNatures.end()) {
    definition.nature = nature->second;
  }
  return metric::toItem(definition);
}

SourceColumn sourceColumnFrom(const json& column) {
  return {.name = column.at("name"),
          .kind = schema::typeKindNamed(column.at("base_type").get<std::string>()),
          .sqlType = column.at("sql_type"),
          .labels = column.at("labels"),
          .notNull = column.at("not_null"),
          .words = ontology::wordsFrom(column.at("words")),
          .label = column.at("label"),
          .role = ontology::columnRoleNamed(column.at("role").get<std::string>()),
          .personal = column.at("personal"),
          .rules = sourceRulesFrom(column.at("rules"))};
}

SourceTable sourceTableFrom(const json& source) {
  SourceTable table{.name = ontology::tableNameFrom(source),
                    .words = ontology::wordsFrom(source.at("words")),
                    .label = source.at("label")};
  for (const json& stored : source.at("filters")) {
    const ontology::Condition filter = ontology::conditionFrom(stored);
    table.filter = table.filter ? ontology::bothOf(*table.filter, filter) : filter;
  }
  for (const json& defined : source.at("classes")) {
    table.classes.push_back(definedClassFrom(defined));
  }
  for (const json& suggested : source.at("metrics")) {
    table.metrics.push_back(suggestedMetricFrom(suggested, table.name));
  }
  for (const json& column : source.at("columns")) {
    table.columns.push_back(sourceColumnFrom(column));
  }
  for (const json& key : source.at("keys")) {
    table.keys.push_back({.columns = key.at("columns"),
                          .primary = key.at("primary"),
                          .bySteward = key.at("origin") == "steward" || key.at("origin") == "imported",
                          .inferred = key.at("inferred")});
  }
  for (const json& join : source.at("joins")) {
    table.joins.push_back({.columns = join.at("columns"),
                           .parent = ontology::tableNameFrom(join.at("parent")),
                           .parentColumns = join.at("parent_columns"),
                           .origin = join.at("origin")});
  }
  return table;
}

Published publishedFrom(const json& items) {
  Published published;
  for (const json& item : items) {
    base::checkpoint();
    const std::string kind = item.at("kind");
    if (kind == base::item_kind::kClass) {
      published.classes.push_back(ontology::classFrom(item.at("name"), item.at("definition")));
    } else if (kind == base::item_kind::kShape) {
      published.shapes.push_back(ontology::shapeFrom(item.at("name"), item.at("definition")));
    }
  }
  return published;
}

}  // namespace

Proposal propose(const std::string& baseIri, const std::vector<SourceTable>& tables, const Published& published) {
  Draft draft = outline(baseIri, tables, published);
  recallPublishedNames(draft);
  nameClasses(draft);
  nameProperties(draft);
  chooseSubclasses(draft);
  return {itemsOf(draft), std::move(draft.notes)};
}

// A table at a time, so that the input is never one large tree.
Proposal proposeFromJson(std::string_view input) {
  std::vector<SourceTable> tables;
  const auto takeTable = [&](int depth, json::parse_event_t event, json& parsed) {
    if (depth != 2 || event != json::parse_event_t::object_end || !parsed.contains("columns")) {
      return true;
    }
    base::checkpoint();
    tables.push_back(sourceTableFrom(parsed));
    return false;
  };
  const json rest = json::parse(input, takeTable);
  return propose(rest.at("base_iri"), tables, publishedFrom(rest.at("published")));
}

// Its definition is JSON already, and is spliced in.
std::string upsertOf(const base::Item& item) {
  return R"({"kind":)" + json(item.kind).dump() + R"(,"name":)" + json(item.name).dump() + R"(,"mentions":)" +
         json(item.mentions).dump() + R"(,"definition":)" + item.definition + '}';
}

std::string defineClassFromJson(std::string_view input) {
  const json parsed = json::parse(input);
  const json& parent = parsed.at("class");
  const json& map = parsed.at("map");
  return metric::upsertsOf(definedClassItems(parsed.at("base_iri"), definedClassFrom(parsed.at("defined")),
                                             ontology::classFrom(parent.at("name"), parent.at("definition").dump()),
                                             mapping::triplesMapFrom(map.at("name"), map.at("definition").dump())));
}

}  // namespace coa::induce
