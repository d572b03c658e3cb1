#include "metric/definition.h"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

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

json storedForm(const Definition& definition) {
  json tables = json::array();
  for (const schema::TableName& table : definition.tables) {
    tables.push_back({{"schema", table.schema}, {"name", table.name}});
  }
  return {{"expression", definition.expression},
          {"time_column", textOrNull(definition.timeColumn)},
          {"filter", textOrNull(definition.filter)},
          {"synonyms", definition.synonyms},
          {"description", textOrNull(definition.description)},
          {"tables", tables},
          {"metrics", definition.metrics},
          {"nature", kNatureNames.at(static_cast<std::size_t>(definition.nature))}};
}

std::vector<std::string> mentionsOf(const Definition& definition) {
  std::vector<std::string> mentions = wordMentions(definition.name);
  for (const std::string& synonym : definition.synonyms) {
    std::ranges::move(wordMentions(synonym), std::back_inserter(mentions));
  }
  std::ranges::transform(definition.metrics, std::back_inserter(mentions), metricMention);
  return mentions;
}

}  // namespace

std::string metricMention(const std::string& name) { return "metric " + name; }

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

Definition definitionFrom(const std::string& name, const std::string& stored) {
  const json object = json::parse(stored);
  Definition definition{.name = name,
                        .expression = object.at("expression"),
                        .timeColumn = optionalMember(object, "time_column"),
                        .filter = optionalMember(object, "filter"),
                        .synonyms = object.at("synonyms"),
                        .description = optionalMember(object, "description"),
                        .metrics = object.at("metrics")};
  for (const json& table : object.at("tables")) {
    definition.tables.push_back({table.at("schema"), table.at("name")});
  }
  const auto* nature = std::ranges::find(kNatureNames, object.at("nature").get<std::string>());
  definition.nature = nature == kNatureNames.end() ? Nature::Other : static_cast<Nature>(nature - kNatureNames.begin());
  return definition;
}

std::string upsertsOf(const std::vector<Definition>& definitions) {
  json upserts = json::array();
  for (const Definition& definition : definitions) {
    upserts.push_back({{"kind", base::item_kind::kMetric},
                       {"name", definition.name},
                       {"definition", storedForm(definition)},
                       {"mentions", mentionsOf(definition)}});
  }
  return upserts.dump();
}

}  // namespace coa::metric
