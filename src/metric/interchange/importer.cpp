#include "metric/interchange/importer.h"

#include <algorithm>

#include "metric/interchange/definitions.h"
#include "metric/interchange/readers.h"
#include "schema/quoting.h"

namespace coa::metric::interchange {
namespace {

struct ImportOptions {
  std::map<std::string, std::string> tables;
  std::optional<std::string> schema;
  bool replace = false;
};

ImportOptions importOptionsFrom(std::string_view text) {
  const Json given = Json::parse(text);
  const auto option = [&](const std::string& name, const Json& fallback, const std::string& shape) {
    const Json value = given.contains(name) && !given[name].is_null() ? given[name] : fallback;
    if (value.type() != fallback.type() || (value.is_object() && !std::ranges::all_of(value, &Json::is_string))) {
      throw base::Error(sqlstate::kInvalidParameterValue, "option \"" + name + "\" must be " + shape);
    }
    return value;
  };
  const std::string schema = option("schema", "", "a string");
  return {.tables = option("tables", Json::object(), "an object that gives the names of datasets those of tables"),
          .schema = schema.empty() ? std::nullopt : std::optional(schema),
          .replace = option("replace", false, "true or false")};
}

bool hasAny(const Element& document, std::initializer_list<std::string_view> keys) {
  const auto isWanted = [&](const YamlValue& member) { return std::ranges::count(keys, member.key) > 0; };
  return document.isMapping() && std::ranges::any_of(document.value().children, isWanted);
}

// Both formats use the keys semantic_model and metrics, so what lies under those decides.
bool isOsi(const Element& document) {
  const auto hasExpression = [](const Element& metric) { return hasAny(metric, {"expression"}); };
  const Element model = document["semantic_model"];
  return hasAny(document, {"osi_spec_version", "datasets", "ontology_mappings"}) || hasAny(model, {"datasets"}) ||
         (model && model.value().kind == YamlValue::Kind::List) ||
         std::ranges::any_of(document["metrics"].items(), hasExpression);
}

base::Error unknownFormat(const std::string& detail) {
  return base::Error(sqlstate::kInvalidParameterValue, "the document is neither an OSI model nor dbt semantic models")
      .withDetail(detail)
      .withHint("Give the text of a YAML or JSON file with semantic_model, semantic_models, datasets or metrics.");
}

void readDocuments(const std::vector<YamlValue>& values, const Reading& reading) {
  std::vector<Element> ofDbt;
  bool recognised = false;
  for (const YamlValue& value : values) {
    const Element document(&value, {"", value.line});
    if (!document.isMapping()) {
      throw unknownFormat("What starts at line " + std::to_string(value.line) + " is not a mapping.");
    }
    reading.plan.report.attempt("model", "", document.place(), [&] {
      if (isOsi(document)) {
        recognised = true;
        readOsi(document, reading);
      } else {
        recognised =
            recognised || hasAny(document, {"semantic_models", "semantic_model", "metrics", "metric", "models"});
        ofDbt.push_back(document);
      }
    });
  }
  reading.plan.report.attempt("model", "", {"", 1}, [&] { readDbt(ofDbt, reading); });
  if (!recognised) {
    reading.plan.report.throwFaults();
    throw unknownFormat(values.empty() ? "It is empty." : "");
  }
}

// Keys, joins and words, which belong to the catalog's tables and reach a version through induction.
class Facts {
 public:
  explicit Facts(Plan& plan) : plan_(plan) {
    for (const PlannedKey& key : plan.keys) {
      add({"key", schema::quoteIdentifier(key.table.name) + " " + listed(key.columns), kImported, key.place}, key.table,
          {{"columns", key.columns}});
    }
    for (const PlannedJoin& join : plan.joins) {
      add({"join", join.name(), kImported, join.place}, join.from,
          {{"columns", join.fromColumns},
           {"to_schema", join.to.schema},
           {"to_table", join.to.name},
           {"to_columns", join.toColumns}});
    }
    for (const auto& [target, words] : plan.words) {
      addWords(target.first, target.second, words);
    }
  }

  void addTo(Destination& destination) {
    const Added added = destination.addFacts(facts_.dump());
    for (std::size_t i = 0; i < outcomes_.size(); ++i) {
      const Verdict& verdict = added.verdicts.at(i);
      Outcome& outcome = outcomes_[i];
      if (outcome.kind == "join" && (verdict.error || verdict.leftOutBecause)) {
        plan_.leftOut.insert(outcome.name);
      }
      if (verdict.error) {
        plan_.report.add(Fault{outcome.place, *verdict.error});
      } else if (verdict.leftOutBecause) {
        plan_.report.add({outcome.kind, outcome.name, kNotImported, outcome.place, *verdict.leftOutBecause});
      } else if (outcome.kind != "annotation") {
        plan_.report.add(outcome);
      }
    }
    if (added.publishedMore) {
      plan_.report.add({"version", "", kImported, {}, "changes that were approved earlier are now published too"});
    }
  }

 private:
  void add(Outcome outcome, const schema::TableName& table, Json fact) {
    fact.update({{"kind", outcome.kind}, {"table_schema", table.schema}, {"table_name", table.name}});
    facts_.push_back(std::move(fact));
    outcomes_.push_back(std::move(outcome));
  }

  void addWords(const schema::TableName& table, const std::string& column, const Words& words) {
    Json said = Json::object();
    if (words.description) {
      said["description"] = *words.description;
    }
    if (words.label) {
      said["label"] = *words.label;
    }
    if (!words.synonyms.empty()) {
      said["synonyms"] = words.synonyms;
    }
    if (words.filter) {
      said["filter"] = {{"predicate", *words.filter}};
    }
    const std::string name =
        schema::quoteIdentifier(table.name) + (column.empty() ? "" : "." + schema::quoteIdentifier(column));
    add({"annotation", name, kImported, words.place}, table,
        {{"column_name", column.empty() ? Json() : Json(column)}, {"said", said}});
  }

  Plan& plan_;
  Json facts_ = Json::array();
  std::vector<Outcome> outcomes_;
};

}  // namespace

std::vector<Outcome> importMetrics(std::string_view document, std::string_view options, Destination& destination) {
  const ImportOptions chosen = importOptionsFrom(options);
  const std::vector<YamlValue> values = readYaml(document);
  const mapping::PublishedTables published = mapping::publishedTables(*destination.version());
  Sources sources(published, chosen.tables, chosen.schema);
  Plan plan;
  readDocuments(values, {sources, destination.catalog(), plan});
  sources.checkChoicesUsed();

  // These steps run after a fault too, so that one error lists all that is wrong.
  Facts(plan).addTo(destination);
  std::vector<base::Item> items = checkDefinitions(plan, destination, chosen.replace);
  plan.report.throwFaults();

  // What an earlier import could only keep gives way to a definition.
  Json removals = Json::array();
  for (const base::Item& item : items) {
    if (item.kind == base::item_kind::kMetric && !plan.kept.contains(keptMetric(item.name))) {
      removals.push_back({{"kind", kKeptKind}, {"name", keptMetric(item.name)}});
    }
  }
  for (const auto& [name, kept] : plan.kept) {
    if (kept.empty()) {
      removals.push_back({{"kind", kKeptKind}, {"name", name}});
    } else {
      items.push_back({std::string(kKeptKind), name, kept.dump(), {}});
    }
  }
  destination.publish(upsertsOf(items), removals.dump());
  return plan.report.outcomes();
}

}  // namespace coa::metric::interchange
