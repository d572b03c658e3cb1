#include "metric/interchange/exporter.h"

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "base/cancellation.h"
#include "metric/calendar.h"
#include "metric/interchange/exported_sql.h"
#include "metric/interchange/osi_parts.h"
#include "ontology/terms.h"
#include "schema/quoting.h"

namespace coa::metric::interchange {
namespace {

// The schemas list what they allow. 0.2 adds the last dialect and datatypes, and takes any vendor.
constexpr std::array<std::string_view, 7> kOsiDialects = {"ANSI_SQL",   "SNOWFLAKE", "MDX",     "TABLEAU",
                                                          "DATABRICKS", "MAQL",      "BIGQUERY"};
constexpr std::array<std::string_view, 6> kOlderVendors = {"COMMON", "SNOWFLAKE",  "SALESFORCE",
                                                           "DBT",    "DATABRICKS", "GOODDATA"};
constexpr std::array<std::string_view, 10> kOsiDatatypes = {"String", "Integer", "Decimal",  "Float",      "Boolean",
                                                            "Date",   "Time",    "DateTime", "DateTimeTz", "Opaque"};
constexpr const char* kOlderOsi = "0.1.1";
constexpr const char* kNewerOsi = "0.2.0.dev0";

template <class List>
bool isAmong(const Json& word, const List& list) {
  return word.is_string() && std::ranges::count(list, word.get<std::string>()) > 0;
}

// One model, dataset, field, relationship or metric on its way out.
struct Exported {
  Json osi = Json::object();
  std::optional<std::string> sql;
  std::string description;
  std::vector<std::string> synonyms;
  Json kept = Json::object();
  Json own = Json::object();
};

class OsiWriter {
 public:
  OsiWriter(const base::Version& version, schema::Catalog& catalog, bool older, bool withKept)
      : version_(version), catalog_(catalog), older_(older), withKept_(withKept), library_(version), sql_(library_) {
    for (const base::Item& item : withKept ? version.items(kKeptKind) : std::vector<base::Item>()) {
      kept_[item.name] = Json::parse(item.definition);
    }
    for (const base::Item& item : version.items(base::item_kind::kClass)) {
      if (ontology::Class term = ontology::classFrom(item.name, item.definition); !term.condition) {
        words_[{term.table, ""}] = std::move(term.words);
      }
    }
    for (const base::Item& item : version.items(base::item_kind::kShape)) {
      base::checkpoint();
      const ontology::Shape shape = ontology::shapeFrom(item.name, item.definition);
      for (const ontology::PropertyShape& use : shape.properties) {
        if (!use.link) {
          words_[{shape.table, use.columns.at(0)}] = use.words;
        }
      }
    }
  }

  Json document() {
    const Json kept = keptAs(keptModel());
    Json model = finish({.osi = {{"name", textIn(kept, "name").value_or(version_.info().namespaceName)}},
                         .description = textIn(kept, "description").value_or(""),
                         .kept = kept});
    Json datasets = Json::array();
    for (const auto& [name, table] : library_.model().tables()) {
      base::checkpoint();
      datasets.push_back(dataset(table));
      for (const Step& step : table.steps) {
        if (!step.inverse) {
          relationships_.push_back(relationship(*step.link));
        }
      }
    }
    model["datasets"] = std::move(datasets);
    model["relationships"] = std::move(relationships_);
    model["metrics"] = metrics();
    return {{"version", older_ ? kOlderOsi : kNewerOsi}, {"semantic_model", Json::array({std::move(model)})}};
  }

 private:
  Json keptAs(const std::string& name) const {
    const auto found = kept_.find(name);
    return found == kept_.end() ? Json::object() : found->second;
  }

  // What the schema of this version has no place for moves into coa's extension.
  Json dialectsOf(Exported& part) const {
    Json dialects = Json::array();
    if (part.sql) {
      dialects.push_back({{"dialect", "ANSI_SQL"}, {"expression", *part.sql}});
    }
    for (const Json& other : part.kept.value("dialects", Json::array())) {
      const bool allowed =
          isAmong(other["dialect"], kOsiDialects) && !(older_ && other["dialect"] == kOsiDialects.back());
      (allowed ? dialects : part.own["kept"]["dialects"]).push_back(other);
    }
    return dialects;
  }

  Json finish(Exported part) const {
    Json& osi = part.osi;
    if (const Json dialects = dialectsOf(part); !dialects.empty()) {
      osi["expression"]["dialects"] = dialects;
    }
    if (!part.description.empty()) {
      osi["description"] = part.description;
    }
    if (part.kept.contains("datatype")) {
      const bool allowed = !older_ && osi.contains("expression") && isAmong(part.kept["datatype"], kOsiDatatypes);
      (allowed ? osi : part.own["kept"])["datatype"] = part.kept["datatype"];
    }
    Json context = part.kept.value("ai_context", Json::object());
    if (!part.synonyms.empty()) {
      context["synonyms"] = part.synonyms;
    }
    if (!context.empty()) {
      osi["ai_context"] = std::move(context);
    }
    for (const Json& extension : part.kept.value("custom_extensions", Json::array())) {
      const bool allowed = !older_ || isAmong(extension["vendor_name"], kOlderVendors);
      (allowed ? osi : part.own["kept"])["custom_extensions"].push_back(
          {{"vendor_name", extension["vendor_name"]}, {"data", extension["data"]}});
    }
    if (!part.own.empty()) {
      osi["custom_extensions"].push_back({{"vendor_name", kOwnVendor}, {"data", Json{{kOwnKey, part.own}}.dump()}});
    }
    return std::move(osi);
  }

  // Those that an import could not compute, as they came. With no dialect that the schema allows, one cannot be
  // written.
  void addLeftOut(const std::string& prefix, const std::function<bool(const std::string&)>& isDefined,
                  Json& list) const {
    for (auto entry = kept_.lower_bound(prefix); entry != kept_.end() && entry->first.starts_with(prefix); ++entry) {
      const std::string name = entry->first.substr(prefix.size());
      if (const Json& kept = entry->second; kept.contains("left_out") && !isDefined(name)) {
        const Json& given = kept["left_out"];
        Json written = finish({.osi = {{"name", name}},
                               .sql = textIn(given, "expression"),
                               .description = given["description"],
                               .synonyms = given["synonyms"],
                               .kept = kept,
                               .own = {{"left_out", true}}});
        if (written.contains("expression")) {
          list.push_back(std::move(written));
        }
      }
    }
  }

  Json field(const ModelTable& table, const std::string& name, Exported part, bool ofTime) const {
    part.osi["name"] = name;
    part.kept = keptAs(keptField(table.name, name));
    if (part.kept.contains("left_out")) {
      part.kept = Json::object();
    }
    const Json dimension = part.kept.value("dimension", ofTime ? Json{{"is_time", true}} : Json());
    const std::optional<std::string> label = textIn(part.kept, "label");
    Json written = finish(std::move(part));
    if (!dimension.is_null()) {
      written["dimension"] = dimension;
    }
    if (label) {
      written["label"] = *label;
    }
    return written;
  }

  bool isUsed(const ComputedDimension& dimension) const {
    const std::string mention = dimensionMention(dimensionItemName(dimension.table, dimension.name));
    return version_.isMentionedOften(base::item_kind::kMetric, mention, 0) ||
           version_.isMentionedOften(base::item_kind::kDimension, mention, 0);
  }

  Json fieldsOf(const ModelTable& table) {
    const schema::TablePtr live = catalog_.table(table.name);
    const auto place = [&](const std::string& column) { return live ? live->find(column) : std::nullopt; };
    std::vector<std::string> columns(table.columns.begin(), table.columns.end());
    std::ranges::stable_sort(columns, {}, place);
    Json fields = Json::array();
    for (const std::string& column : columns) {
      const ontology::Words& words = words_[{table.name, column}];
      fields.push_back(
          field(table, column,
                {.sql = schema::quoteIdentifier(column), .description = words.description, .synonyms = words.synonyms},
                place(column) && isTime(live->columns[*place(column)].type)));
    }
    for (const auto& [name, dimension] : table.computed) {
      if (dimension.origin == "class" && !isUsed(dimension)) {
        continue;
      }
      Exported part{.sql = sql_.standard(dimension),
                    .description = dimension.description.value_or(""),
                    .synonyms = dimension.synonyms};
      if (asName(*part.sql).size() != 1) {
        part.own = {{"expression", sql_.exact(dimension.expression, {table.name})}, {"exported_as", *part.sql}};
      }
      fields.push_back(field(table, name, std::move(part), false));
    }
    addLeftOut(
        keptField(table.name, ""), [&](const std::string& name) { return table.findColumn(name).has_value(); }, fields);
    return fields;
  }

  Json dataset(const ModelTable& table) {
    const ontology::Words& words = words_[{table.name, ""}];
    Exported part{.osi = {{"name", sql_.datasetOf(table)}, {"source", schema::quoteTable(table.name)}},
                  .description = words.description,
                  .synonyms = words.synonyms,
                  .kept = keptAs(keptDataset(table.name))};
    for (const ColumnNames& key : table.keys) {
      if (&key == table.keys.data()) {
        part.osi["primary_key"] = key;
      } else if (key != table.keys[0]) {
        part.osi["unique_keys"].push_back(key);
      }
    }
    if (table.filter) {
      part.own["filter"] = table.filter->text;
    }
    Json written = finish(std::move(part));
    written["fields"] = fieldsOf(table);
    return written;
  }

  Json relationship(const Link& link) {
    const Json kept = keptAs(keptRelationship(link.child->name, link.childColumns, link.parent->name));
    const std::string& from = sql_.datasetOf(*link.child);
    const std::string wanted = textIn(kept, "name").value_or(from + "_" + link.names.at(0));
    const int uses = ++relationshipNames_[wanted];
    return finish({.osi = {{"name", uses == 1 ? wanted : wanted + "_" + std::to_string(uses)},
                           {"from", from},
                           {"to", sql_.datasetOf(*link.parent)},
                           {"from_columns", link.childColumns},
                           {"to_columns", link.parentColumns}},
                   .kept = kept});
  }

  Json optionsOf(const Definition& definition) const {
    Json options = Json::object();
    for (const auto& [key, value] :
         {std::pair("label", definition.label), {"unit", definition.unit}, {"owner", definition.owner}}) {
      if (value) {
        options[key] = *value;
      }
    }
    // A name, unlike an IRI, holds in a namespace with another base.
    const std::string vocabulary = version_.info().vocabularyIri();
    for (const std::string& iri : definition.classes) {
      options["classes"].push_back(iri.starts_with(vocabulary) ? iri.substr(vocabulary.size()) : iri);
    }
    if (!definition.roles.empty()) {
      options["roles"] = definition.roles;
    }
    for (const auto& [name, value] : definition.parameters) {
      options["parameters"][name] = Json::parse(value);
    }
    return options;
  }

  Json metric(const Definition& definition) const {
    Exported part{.osi = {{"name", definition.name}},
                  .sql = sql_.standard(definition),
                  .description = definition.description.value_or(""),
                  .synonyms = definition.synonyms};
    if (const Json extras = Json::parse(definition.extras);
        withKept_ && definition.origin == "imported" && extras.is_object()) {
      part.kept = extras;
    }
    for (const auto& [key, sql] : {std::pair("expression", std::optional(definition.expression)),
                                   {"time_column", definition.timeColumn},
                                   {"filter", definition.filter}}) {
      if (sql) {
        part.own[key] = sql_.exact(*sql, tablesNamedBy(definition));
      }
    }
    if (Json options = optionsOf(definition); !options.empty()) {
      part.own["options"] = std::move(options);
    }
    part.own["exported_as"] = *part.sql;
    return finish(std::move(part));
  }

  Json metrics() {
    Json list = Json::array();
    std::set<std::string> defined;
    for (const base::Item& item : version_.items(base::item_kind::kMetric)) {
      base::checkpoint();
      defined.insert(item.name);
      list.push_back(metric(definitionFrom(item.name, item.definition)));
    }
    addLeftOut(
        keptMetric(""), [&](const std::string& name) { return defined.contains(name); }, list);
    return list;
  }

  const base::Version& version_;
  schema::Catalog& catalog_;
  bool older_;
  bool withKept_;
  Library library_;
  ExportedSql sql_;
  std::map<std::string, Json> kept_;
  std::map<std::pair<schema::TableName, std::string>, ontology::Words> words_;  // An empty column is the table.
  Json relationships_ = Json::array();
  std::map<std::string, int> relationshipNames_;
};

}  // namespace

std::string exportMetrics(const base::Version& version, schema::Catalog& catalog, std::string_view options) {
  const Json given = Json::parse(options);
  const auto option = [&](const std::string& name, const std::vector<Json>& allowed, const std::string& listed) {
    const Json value = given.contains(name) && !given[name].is_null() ? given[name] : allowed[0];
    if (std::ranges::count(allowed, value) == 0) {
      throw base::Error(sqlstate::kInvalidParameterValue, "option \"" + name + "\" must be " + listed);
    }
    return value;
  };
  const Json wanted = option("version", {kNewerOsi, "0.2", "0.2.0", 0.2, kOlderOsi, "0.1", 0.1}, R"("0.1" or "0.2")");
  const bool older = wanted.dump().find("0.1") != std::string::npos;
  const bool asJson = option("format", {"yaml", "json"}, R"("yaml" or "json")") == "json";
  const Json document = OsiWriter(version, catalog, older, option("kept", {true, false}, "true or false")).document();
  if (document["semantic_model"][0]["datasets"].empty()) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState, "no table is published, and an OSI model needs one");
  }
  return asJson ? document.dump(2) + "\n" : writeYaml(document);
}

}  // namespace coa::metric::interchange
