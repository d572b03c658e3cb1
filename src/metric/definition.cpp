#include "metric/definition.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "ontology/terms.h"
#include "sqltext/tokens.h"
#include "text/names.h"
#include "text/words.h"

namespace coa::metric {
namespace {

using nlohmann::json;

constexpr std::array<std::string_view, 8> kNatureNames = {"row_count", "count",   "whole_sum", "sum",
                                                          "average",   "minimum", "maximum",   "other"};

json textOrNull(const std::optional<std::string>& text) { return text ? json(*text) : json(); }

std::optional<std::string> optionalMember(const json& stored, const char* key) {
  return stored.contains(key) && !stored[key].is_null() ? std::optional(stored[key].get<std::string>()) : std::nullopt;
}

json storedTables(const std::vector<schema::TableName>& tables) {
  json list = json::array();
  std::ranges::transform(tables, std::back_inserter(list), ontology::storedTableName);
  return list;
}

std::vector<schema::TableName> tablesFrom(const json& list) {
  std::vector<schema::TableName> tables;
  std::ranges::transform(list, std::back_inserter(tables), ontology::tableNameFrom);
  return tables;
}

json storedForm(const Definition& definition) {
  json parameters = json::object();
  for (const auto& [name, value] : definition.parameters) {
    parameters[name] = json::parse(value);
  }
  return {{"expression", definition.expression},
          {"time_column", textOrNull(definition.timeColumn)},
          {"filter", textOrNull(definition.filter)},
          {"synonyms", definition.synonyms},
          {"description", textOrNull(definition.description)},
          {"label", textOrNull(definition.label)},
          {"unit", textOrNull(definition.unit)},
          {"owner", textOrNull(definition.owner)},
          {"classes", definition.classes},
          {"roles", definition.roles},
          {"parameters", parameters},
          {"origin", definition.origin},
          {"extras", json::parse(definition.extras)},
          {"kind", definition.kind},
          {"tables", storedTables(definition.tables)},
          {"joined", storedTables(definition.joined)},
          {"metrics", definition.metrics},
          {"dimensions", definition.dimensions},
          {"nature", kNatureNames.at(static_cast<std::size_t>(definition.nature))}};
}

template <class Defined>
std::vector<std::string> mentionsOf(const Defined& defined) {
  std::vector<std::string> mentions = wordMentions(defined.name);
  for (const std::string& synonym : defined.synonyms) {
    std::ranges::move(wordMentions(synonym), std::back_inserter(mentions));
  }
  mentions.push_back(foldedNameMention(defined.name));
  std::ranges::transform(defined.metrics, std::back_inserter(mentions), metricMention);
  std::ranges::transform(defined.dimensions, std::back_inserter(mentions), dimensionMention);
  return mentions;
}

}  // namespace

std::vector<schema::TableName> tablesNamedBy(const Definition& definition) {
  std::vector<schema::TableName> tables = definition.tables;
  tables.insert(tables.end(), definition.joined.begin(), definition.joined.end());
  return tables;
}

std::string metricMention(const std::string& name) { return "metric " + name; }

std::string foldedNameMention(const std::string& name) { return "name " + sqltext::folded(name); }

std::string dimensionMention(const std::string& itemName) { return "dimension " + itemName; }

std::string dimensionItemName(const schema::TableName& table, const std::string& name) {
  return ontology::tableMention(table) + '.' + text::delimited(name);
}

std::vector<std::string> wordMentions(const std::string& nameOrSynonym) {
  std::vector<std::string> mentions;
  for (const text::Phrase& phrase : text::phrasesOfName(nameOrSynonym)) {
    mentions.push_back("words " + phrase.key());
  }
  return mentions;
}

base::Item toItem(const Definition& definition) {
  return {std::string(base::item_kind::kMetric), definition.name, storedForm(definition).dump(),
          mentionsOf(definition)};
}

base::Item toItem(const ComputedDimension& dimension) {
  const json stored = {{"table", ontology::storedTableName(dimension.table)},
                       {"name", dimension.name},
                       {"expression", dimension.expression},
                       {"synonyms", dimension.synonyms},
                       {"description", textOrNull(dimension.description)},
                       {"origin", dimension.origin},
                       {"extras", json::parse(dimension.extras)},
                       {"metrics", dimension.metrics},
                       {"dimensions", dimension.dimensions}};
  return {std::string(base::item_kind::kDimension), dimensionItemName(dimension.table, dimension.name), stored.dump(),
          mentionsOf(dimension)};
}

ComputedDimension dimensionFrom(const std::string& stored) {
  const json object = json::parse(stored);
  return {.table = ontology::tableNameFrom(object.at("table")),
          .name = object.at("name"),
          .expression = object.at("expression"),
          .synonyms = object.at("synonyms"),
          .description = optionalMember(object, "description"),
          .origin = object.at("origin"),
          .extras = object.at("extras").dump(),
          .metrics = object.at("metrics"),
          .dimensions = object.at("dimensions")};
}

Definition definitionFrom(const std::string& name, const std::string& stored) {
  const json object = json::parse(stored);
  Definition definition{.name = name,
                        .expression = object.at("expression"),
                        .timeColumn = optionalMember(object, "time_column"),
                        .filter = optionalMember(object, "filter"),
                        .synonyms = object.at("synonyms"),
                        .description = optionalMember(object, "description"),
                        .label = optionalMember(object, "label"),
                        .unit = optionalMember(object, "unit"),
                        .owner = optionalMember(object, "owner"),
                        .classes = object.at("classes"),
                        .roles = object.at("roles"),
                        .origin = object.at("origin"),
                        .extras = object.at("extras").dump(),
                        .kind = object.at("kind"),
                        .tables = tablesFrom(object.at("tables")),
                        .joined = tablesFrom(object.at("joined")),
                        .metrics = object.at("metrics"),
                        .dimensions = object.at("dimensions")};
  for (const auto& parameter : object.at("parameters").items()) {
    definition.parameters[parameter.key()] = parameter.value().dump();
  }
  const auto* nature = std::ranges::find(kNatureNames, object.at("nature").get<std::string>());
  definition.nature = nature == kNatureNames.end() ? Nature::Other : static_cast<Nature>(nature - kNatureNames.begin());
  return definition;
}

std::string upsertsOf(const std::vector<base::Item>& items) {
  json upserts = json::array();
  for (const base::Item& item : items) {
    upserts.push_back({{"kind", item.kind},
                       {"name", item.name},
                       {"definition", json::parse(item.definition)},
                       {"mentions", item.mentions}});
  }
  return upserts.dump();
}

}  // namespace coa::metric
