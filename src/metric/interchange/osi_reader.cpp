#include <algorithm>

#include "metric/calendar.h"
#include "metric/interchange/osi_names.h"
#include "metric/interchange/osi_parts.h"
#include "metric/interchange/readers.h"
#include "schema/quoting.h"
#include "sqltext/shorthand.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

// What an export to an older version moved into coa's extension goes back to its place.
void restoreKept(OsiParts& parts) {
  const Json moved = parts.own.value("kept", Json::object());
  for (const auto& member : moved.items()) {
    const char* second = member.key() == "dialects" ? "expression" : "data";
    const char* first = member.key() == "dialects" ? "dialect" : "vendor_name";
    if (member.key() == "datatype" && member.value().is_string()) {
      parts.kept["datatype"] = member.value();
    } else if (member.key() == "dialects" || member.key() == "custom_extensions") {
      for (const Json& entry : member.value()) {
        if (textIn(entry, first) && textIn(entry, second)) {
          parts.kept[member.key()].push_back({{first, entry[first]}, {second, entry[second]}});
        }
      }
    }
  }
}

class OsiModelReader {
 public:
  OsiModelReader(const Reading& reading, std::optional<std::string> filter)
      : reading_(reading), plan_(reading.plan), report_(plan_.report), filter_(std::move(filter)) {}

  void read(const Element& model) {
    for (const Element& element : model["datasets"].items()) {
      report_.attempt("dataset", element.label(), element.place(), [&] {
        const Element source = element["source"].orElse(element["name"]);
        readDataset(element, names_.add({element["name"].text(), source, source.text(), reading_.sources}));
      });
    }
    for (const Element& element : model["relationships"].items()) {
      report_.attempt("join", element.label(), element.place(), [&] { readRelationship(element); });
    }
    for (Computed& field : computed_) {
      plan_.define(std::move(field.planned), [&](Planned& planned) {
        std::set<const Dataset*> read = {field.dataset};
        const bool exact = field.parts.isAsExported();
        planned.expression = names_.translate(exact ? *textIn(field.parts.own, "expression") : field.parts.sql(),
                                              {.home = field.dataset, .ofRows = true, .ofField = true, .exact = exact},
                                              planned.uses, read);
      });
    }
    const std::vector<Element> metrics = model["metrics"].items();
    for (const Element& element : metrics) {
      names_.addMetric(element.label());
    }
    for (const Element& element : metrics) {
      plan_.define({.place = element.place(), .name = element.label()},
                   [&](Planned& planned) { readMetric(element, planned); });
    }
  }

 private:
  struct Computed {
    const Dataset* dataset;
    Planned planned;
    OsiParts parts;
  };

  OsiParts partsOf(const std::string& kind, const Element& element, std::vector<std::string_view> keys) {
    keys.insert(keys.end(), {"name", "description", "ai_context", "custom_extensions"});
    element.expectKeys(keys, report_);
    OsiParts parts(element);
    restoreKept(parts);
    parts.reportKept(kind, element, report_);
    return parts;
  }

  void readDataset(const Element& element, Dataset& dataset) {
    const schema::TableName& table = dataset.table();
    OsiParts parts = partsOf("dataset", element, {"source", "primary_key", "unique_keys", "fields", "synonyms"});
    const std::string folded = text::foldCase(dataset.name());
    if (folded != text::foldCase(table.name) && folded.find('.') == std::string::npos &&
        folded != text::foldCase(table.schema + "_" + table.name)) {
      parts.words.addSynonym(dataset.name());
    }
    parts.words.filter = textIn(parts.own, "filter");
    plan_.addWords(table, "", parts.words);
    plan_.kept[keptDataset(table)] = parts.kept;
    report_.add({"dataset", dataset.name(), kImported, element.place(), "table " + schema::quoteTable(table)});

    for (const Element& field : element["fields"].items()) {
      report_.attempt("dimension", field.label(), field.place(), [&] { readField(field, dataset); });
    }
    std::vector<Element> keys = element["unique_keys"].items();
    keys.insert(keys.begin(), element["primary_key"]);
    for (const Element& key : keys) {
      if (!key.items().empty()) {
        report_.attempt("key", dataset.name(), key.place(), [&] {
          plan_.addKey({key.place(), table, columnsOf(dataset, key)});
        });
      }
    }
  }

  void readField(const Element& element, Dataset& dataset) {
    const std::string name = element["name"].text();
    OsiParts parts = partsOf("field", element, {"expression", "dimension", "label", "datatype"});
    // OSI's label is a category, not a name to show.
    if (const std::optional<std::string> label = std::exchange(parts.words.label, std::nullopt)) {
      parts.kept["label"] = *label;
    }
    if (!parts.expression && (!element["expression"] || dataset.column({name, true}))) {
      parts.expression = schema::quoteIdentifier(name);
    }
    std::optional<Planned> planned = dataset.declare(name, parts.expression.value_or(""), parts.words, plan_);

    const std::string datatype = textIn(parts.kept, "datatype").value_or("");
    const Element dimension = element["dimension"];
    const Element timeFlag = dimension.isMapping() ? dimension["is_time"] : Element();
    if (timeFlag) {
      parts.kept["dimension"]["is_time"] = timeFlag.flag();
    }
    const std::optional<schema::TypeKind> type = dataset.typeOf(name, reading_.catalog);
    if (timeFlag.flag(datatype.starts_with("Date")) && (type ? isTime(*type) : datatype.starts_with("Date"))) {
      timeFields_.emplace(&dataset, name);
    }

    plan_.kept[keptField(dataset.table(), planned ? planned->name : *dataset.column({name, true}))] = parts.kept;
    if (planned) {
      planned->place = element.place();
      planned->foreignSql = parts.foreignSql;
      planned->whole = wholeOf(parts);
      computed_.push_back({&dataset, std::move(*planned), std::move(parts)});
    }
  }

  // Enough to write it out again as it came.
  static Json wholeOf(const OsiParts& parts) {
    Json whole = parts.kept;
    whole["left_out"] = {{"description", parts.words.description.value_or("")}, {"synonyms", parts.words.synonyms}};
    if (parts.expression && (parts.dialect.empty() || parts.dialect == "ANSI_SQL")) {
      whole["left_out"]["expression"] = *parts.expression;
    }
    return whole;
  }

  static Columns columnsOf(const Dataset& dataset, const Element& list) {
    Columns columns;
    for (const Element& column : list.items()) {
      try {
        columns.push_back(dataset.keyColumn(column.text()));
      } catch (const base::Error& error) {
        throw Fault{column.place(), error};
      }
    }
    return columns;
  }

  const Dataset& datasetAt(const Element& name) const {
    const Dataset* found = names_.find(name.text());
    if (found == nullptr) {
      throw name.unknown("dataset", name.text(), names_.names());
    }
    return *found;
  }

  void readRelationship(const Element& element) {
    OsiParts parts = partsOf("join", element, {"from", "to", "from_columns", "to_columns"});
    const Dataset& from = datasetAt(element["from"]);
    const Dataset& to = datasetAt(element["to"]);
    const PlannedJoin join{element.place(), from.table(), columnsOf(from, element["from_columns"]), to.table(),
                           columnsOf(to, element["to_columns"])};
    plan_.addJoin(join);
    names_.addLink(from, to, join);
    if (!parts.words.synonyms.empty()) {
      report_.add({"join", element.label(), kKeptForExport, element.place(), "not applied: ai_context.synonyms"});
      parts.kept["ai_context"]["synonyms"] = parts.words.synonyms;
    }
    if (element["name"]) {
      parts.kept["name"] = element["name"].text();
    }
    plan_.kept[keptRelationship(join.from, join.fromColumns, join.to)] = parts.kept;
  }

  // AWS's form may name a table that it lists no dataset for.
  const Dataset& datasetOfTable(const std::string& table, const Element& element) {
    const Dataset* known = names_.find(table);
    return known != nullptr ? *known : names_.add({table, element, table, reading_.sources});
  }

  void readMetric(const Element& element, Planned& planned) {
    planned.name = element["name"].text();
    const OsiParts parts = partsOf("metric", element, {"expression", "datatype", "label", "synonyms"});
    if (!element["expression"]) {
      throw element["expression"].fault(sqlstate::kInvalidParameterValue, "a value is required");
    }
    planned.words = parts.words;
    planned.kept = parts.kept;
    planned.whole = wholeOf(parts);
    planned.foreignSql = parts.foreignSql;
    planned.detail = parts.foreignSql ? "from the " + parts.dialect + " expression" : "";
    planned.options = parts.own.value("options", Json::object());
    if (!planned.options.is_object()) {
      throw element["custom_extensions"].fault(sqlstate::kInvalidParameterValue, "coa's options must be a mapping");
    }
    for (const auto& [theirs, ours] : {std::pair("unit", "unit"), {"label", "label"}, {"defined_by", "owner"}}) {
      if (const std::optional<std::string> value = textIn(parts.aws, theirs)) {
        planned.options.emplace(ours, *value);
      }
    }
    const std::string& sql = parts.sql();
    planned.place = element["expression"].place();
    try {
      if (parts.isAsExported()) {
        readExact(parts.own, planned);
      } else {
        const std::optional<std::string> table = textIn(parts.aws, "source_table");
        readStandard(sql, table ? &datasetOfTable(*table, element) : nullptr, element, planned);
      }
    } catch (const base::Error& error) {
      throw Fault{planned.place, error};
    }
  }

  void readExact(const Json& own, Planned& planned) const {
    std::set<const Dataset*> read;
    const auto translate = [&](const char* key, bool ofRows) -> std::optional<std::string> {
      const std::optional<std::string> sql = textIn(own, key);
      return !sql || sqltext::isSelect(*sql)
                 ? sql
                 : names_.translate(*sql, {.ofRows = ofRows, .exact = true}, planned.uses, read);
    };
    planned.expression = *translate("expression", false);
    planned.filter = translate("filter", true);
    planned.timeColumn = translate("time_column", true);
  }

  // A published table needs no dataset to be named.
  void addTablesNamedIn(const std::string& sql, const Element& element) {
    const auto note = [&](const Reference& name) -> std::optional<std::string> {
      const std::size_t qualifiers = name.parts.size() - (name.star ? 0 : 1);
      if (qualifiers > 0 && reading_.sources.isPublished(name.parts[qualifiers - 1].text)) {
        datasetOfTable(name.parts[qualifiers - 1].text, element);
      }
      return std::nullopt;
    };
    rewriteSql(sql, {.name = note});
  }

  void readStandard(std::string sql, const Dataset* home, const Element& element, Planned& planned) {
    OsiNames::Context context{.home = home};
    std::vector<std::string> conditions;
    if (sqltext::isSelect(sql)) {
      // As an aggregate with a filter, it can be grouped by any dimension.
      const std::optional<SimpleSelect> select = asSimpleSelect(sql);
      if (!select || !callsAny(select->value, isAggregateCall)) {
        planned.expression = sql;
        return;
      }
      std::string table;
      for (const NamePart& part : select->table) {
        table += (table.empty() ? "" : ".") + (part.quoted ? "\"" + part.text + "\"" : part.text);
      }
      context = {.home = &datasetOfTable(table, element),
                 .alias = select->alias.value_or(select->table.back().text),
                 .ofField = true};
      sql = select->value;
      if (select->condition) {
        conditions.push_back(*select->condition);
      }
    } else {
      addTablesNamedIn(sql, element);
    }
    std::set<const Dataset*> read;
    planned.expression = names_.translate(sql, context, planned.uses, read);
    if (read.size() == 1 && timeFields_.count(*read.begin()) == 1) {
      planned.timeColumn = (*read.begin())->spell({timeFields_.find(*read.begin())->second, true}, planned.uses);
    }
    if (filter_ && !read.empty()) {
      conditions.push_back(*filter_);
    }
    if (!conditions.empty()) {
      context.ofRows = true;
      planned.filter = names_.translate(allOf(conditions), context, planned.uses, read);
    }
  }

  const Reading& reading_;
  Plan& plan_;
  Report& report_;
  std::optional<std::string> filter_;  // Of every metric.
  OsiNames names_;
  std::vector<Computed> computed_;
  std::multimap<const Dataset*, std::string> timeFields_;
};

void checkOsiVersion(const Element& version) {
  const std::string given = version.optionalText().value_or("0.1") + ".";
  if (!given.starts_with("0.1.") && !given.starts_with("0.2.") && !given.starts_with("1.0.")) {
    throw version.fault(sqlstate::kFeatureNotSupported, "OSI version " + version.text() + " is not supported",
                        "The versions are 0.1, 0.2 and 1.0.");
  }
}

void readOsiModel(const Element& model, const Reading& reading) {
  Report& report = reading.plan.report;
  report.attempt("model", model.label(), model.place(), [&] {
    model.expectKeys({"name", "description", "ai_context", "datasets", "relationships", "metrics", "custom_extensions",
                      "version", "osi_spec_version"},
                     report);
    OsiParts parts(model);
    restoreKept(parts);
    parts.reportKept("model", model, report);
    if (!parts.words.synonyms.empty()) {
      parts.kept["ai_context"]["synonyms"] = parts.words.synonyms;
    }
    for (const char* key : {"name", "description"}) {
      if (const std::optional<std::string> value = model[key].optionalText()) {
        parts.kept[key] = *value;
      }
    }
    if (!parts.kept.empty()) {
      reading.plan.kept[keptModel()] = parts.kept;
    }
    OsiModelReader(reading, textIn(parts.databricks, "filter")).read(model);
  });
}

}  // namespace

void readOsi(const Element& document, const Reading& reading) {
  checkOsiVersion(document["version"].orElse(document["osi_spec_version"]));
  if (!document["semantic_model"] && !document["ontology_mappings"]) {
    readOsiModel(document, reading);
    return;
  }
  document.expectKeys({"version", "osi_spec_version", "semantic_model", "ontology_mappings", "dialects", "vendors"},
                      reading.plan.report);
  for (const Element& model : document["semantic_model"].items()) {
    readOsiModel(model, reading);
  }
  for (const Element& mapping : document["ontology_mappings"].items()) {
    mapping.expectKeys({"name", "semantic_model"}, reading.plan.report);
    readOsiModel(mapping["semantic_model"], reading);
  }
}

}  // namespace coa::metric::interchange
