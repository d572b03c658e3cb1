#include "induce/induce.h"

#include <nlohmann/json.hpp>

#include "base/cancellation.h"
#include "induce/draft.h"

namespace coa::induce {
namespace {

using nlohmann::json;

SourceColumn sourceColumnFrom(const json& column) {
  return {.name = column.at("name"),
          .kind = schema::typeKindNamed(column.at("base_type").get<std::string>()),
          .sqlType = column.at("sql_type"),
          .labels = column.at("labels"),
          .notNull = column.at("not_null"),
          .words = ontology::wordsFrom(column.at("words"))};
}

SourceTable sourceTableFrom(const json& source) {
  SourceTable table{.name = ontology::tableNameFrom(source), .words = ontology::wordsFrom(source.at("words"))};
  for (const json& column : source.at("columns")) {
    table.columns.push_back(sourceColumnFrom(column));
  }
  for (const json& key : source.at("keys")) {
    table.keys.push_back(
        {.columns = key.at("columns"), .primary = key.at("primary"), .bySteward = key.at("origin") == "steward"});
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

std::string jsonOf(const Proposal& proposal) {
  // Definitions are JSON already, so they are spliced in and never held as one large tree.
  std::string out = R"({"notes":)" + json(proposal.notes).dump() + R"(,"items":[)";
  for (const base::Item& item : proposal.items) {
    base::checkpoint();
    out += &item == proposal.items.data() ? "" : ",";
    out += R"({"kind":)" + json(item.kind).dump() + R"(,"name":)" + json(item.name).dump() + R"(,"mentions":)" +
           json(item.mentions).dump() + R"(,"definition":)" + item.definition + '}';
  }
  return out + "]}";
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

std::string proposeFromJson(std::string_view input) {
  const json parsed = json::parse(input);
  std::vector<SourceTable> tables;
  for (const json& table : parsed.at("tables")) {
    base::checkpoint();
    tables.push_back(sourceTableFrom(table));
  }
  return jsonOf(propose(parsed.at("base_iri"), tables, publishedFrom(parsed.at("published"))));
}

}  // namespace coa::induce
