#include "metric/interchange/dbt_models.h"

#include <algorithm>

#include "base/cancellation.h"
#include "metric/interchange/tokens.h"
#include "schema/quoting.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

// ref('orders'), ref('package', 'orders', v=2) or source('shop', 'orders').
std::string tableOfReference(const Element& reference) {
  const Tokens tokens(reference.text());
  std::optional<std::string> table;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const bool quoted = tokens[at].kind == Token::Kind::String || tokens[at].kind == Token::Kind::QuotedWord;
    if (quoted && !tokens[at - 1].is("=")) {
      table = tokens[at].value;
    }
  }
  return table.value_or(reference.text());
}

Dataset datasetOf(const Element& element, bool onModel, Sources& sources) {
  if (onModel) {
    const Element settings = element["semantic_model"].isMapping() ? element["semantic_model"] : Element();
    const Element table = element["config"]["alias"].orElse(element["name"]);
    return {dbtName(settings["name"].orElse(element["name"])), table, table.text(), sources};
  }
  const std::string name = dbtName(element["name"]);
  if (const Element relation = element["node_relation"]) {
    const std::string schema = relation["schema_name"].optionalText().value_or("");
    return {name, relation, schema + "." + relation["alias"].text(), sources};
  }
  return {name, element["model"], tableOfReference(element["model"]), sources};
}

}  // namespace

Words dbtWordsOf(const Element& element) {
  if (!element.isMapping()) {
    return {};
  }
  Words words{.description = element["description"].optionalText(),
              .label = element["label"].optionalText(),
              .place = element.place()};
  for (const std::string& synonym : element["config"]["meta"].orElse(element["meta"])["synonyms"].texts()) {
    words.addSynonym(synonym);
  }
  return words;
}

std::string dbtName(const Element& element) { return text::toLower(element.name()); }

std::string withoutJinja(std::string sql) {
  if (sql.find("{{") != std::string::npos || sql.find("{%") != std::string::npos) {
    throw Unsupported{"only dbt can render the Jinja in its SQL"};
  }
  return sql;
}

bool isEnabled(const Element& element) { return element["config"]["enabled"].orElse(element["enabled"]).flag(true); }

std::string dbtGrain(const Element& grain) {
  return grain.choice({"nanosecond", "microsecond", "millisecond", "second", "minute", "hour", "day", "week", "month",
                       "quarter", "year"});
}

std::string DbtModel::entityColumn(const std::string& entity) const {
  const std::string& expression = entities.at(entity).expression;
  const std::vector<NamePart> name = asName(expression);
  if (name.size() != 1) {
    throw Unsupported{"entity " + entity + " of " + dataset.name() +
                      " is an expression, and keys and joins are made of columns"};
  }
  const std::optional<std::string> column = dataset.column(name[0]);
  return column ? *column : dataset.keyColumn(name[0].text);
}

const DbtModel& DbtModels::add(const Element& element, bool onModel) {
  Plan& plan = reading_.plan;
  if (onModel) {
    element.expectKeys({"name", "description", "config", "meta", "semantic_model", "agg_time_dimension", "columns",
                        "primary_entity", "derived_semantics", "metrics"},
                       plan.report);
  } else {
    element.expectKeys({"name", "description", "label", "config", "meta", "model", "node_relation", "defaults",
                        "primary_entity", "entities", "dimensions", "measures"},
                       plan.report);
  }
  DbtModel& model = models_.emplace_back(DbtModel{datasetOf(element, onModel, reading_.sources), element});
  if (!byName_.emplace(model.dataset.name(), &model).second) {
    throw element["name"].fault(sqlstate::kDuplicateObject,
                                "semantic model \"" + model.dataset.name() + "\" is defined twice");
  }
  if (const Element time = element["defaults"]["agg_time_dimension"].orElse(element["agg_time_dimension"])) {
    model.timeDimension = dbtName(time);
  }
  if (element["primary_entity"]) {
    model.primaryEntity = dbtName(element["primary_entity"]);
  }
  plan.report.attempt("dataset", model.dataset.name(), element.place(), [&] {
    const schema::TableName& table = model.dataset.table();
    Words words = dbtWordsOf(element);
    if (model.dataset.name() != text::toLower(table.name)) {
      words.addSynonym(model.dataset.name());
    }
    plan.addWords(table, "", words);
    plan.report.add(
        {"dataset", model.dataset.name(), kImported, element.place(), "table " + schema::quoteTable(table)});
  });

  const Element derived = onModel ? element["derived_semantics"] : element;
  const auto each = [&](const char* kind, const Element& list, auto read) {
    for (const Element& item : list.items()) {
      plan.report.attempt(kind, item.label(), item.place(), [&] { read(item); });
    }
  };
  each("column", element["columns"], [&](const Element& column) { addColumn(model, column); });
  each("entity", derived["entities"], [&](const Element& entity) { addEntity(model, entity, std::nullopt); });
  each("dimension", derived["dimensions"], [&](const Element& dimension) { addDimension(model, dimension, {}); });
  return model;
}

void DbtModels::addColumn(DbtModel& model, const Element& column) {
  const std::string name = column["name"].text();
  if (const std::optional<std::string> found = model.dataset.column({name, true})) {
    reading_.plan.addWords(model.dataset.table(), *found, dbtWordsOf(column));
  }
  if (column["entity"]) {
    addEntity(model, column["entity"], name);
  }
  if (column["dimension"]) {
    addDimension(model, column["dimension"], column);
  }
}

// On a column, an entity or a dimension may be nothing but its type.
void DbtModels::addEntity(DbtModel& model, const Element& entity, const std::optional<std::string>& column) {
  entity.expectKeys({"name", "type", "expr", "description", "label", "config"}, reading_.plan.report);
  const Element settings = entity.isMapping() || !column ? entity : Element();
  const std::string given = column && !settings["name"] ? *column : settings["name"].text();
  const std::string name = text::toLower(given);
  const DbtEntity added{(settings ? settings["type"] : entity).choice({"primary", "unique", "foreign", "natural"}),
                        settings["expr"].optionalText().value_or(schema::quoteIdentifier(column.value_or(given))),
                        entity.place()};
  if (!model.entities.emplace(name, added).second) {
    throw entity.fault(sqlstate::kDuplicateObject, "entity \"" + name + "\" is defined twice");
  }
  if (added.type != "foreign") {
    owners_.emplace(name, &model);
  }
  reading_.plan.addWords(model.dataset.table(), model.entityColumn(name), dbtWordsOf(settings));
}

void DbtModels::addDimension(DbtModel& model, const Element& dimension, const Element& column) {
  dimension.expectKeys({"name", "type", "type_params", "expr", "description", "label", "config", "is_partition",
                        "granularity", "validity_params"},
                       reading_.plan.report);
  const Element settings = dimension.isMapping() || !column ? dimension : Element();
  const std::string name = dbtName(settings["name"].orElse(column ? column["name"] : settings["name"]));
  const bool isTime = (settings ? settings["type"] : dimension).choice({"categorical", "time"}) == "time";
  const Element parameters = settings["type_params"];
  const Element grain = parameters["time_granularity"].orElse(settings["granularity"]).orElse(column["granularity"]);
  model.dimensions[name] = {isTime ? (grain ? dbtGrain(grain) : "day") : "", settings["is_partition"].flag()};
  model.hasValidity = model.hasValidity || parameters["validity_params"] || settings["validity_params"];

  const std::string expression =
      settings["expr"].optionalText().value_or(schema::quoteIdentifier(column ? column["name"].text() : name));
  if (std::optional<Planned> planned = model.dataset.declare(name, expression, dbtWordsOf(settings), reading_.plan)) {
    planned->place = dimension.place();
    planned->foreignSql = true;
    reading_.plan.define(std::move(*planned), [&](Planned& defined) {
      defined.expression = model.dataset.qualify(withoutJinja(expression), defined.uses);
    });
  }
}

const DbtModel& DbtModels::named(const Element& name) const {
  const auto found = byName_.find(dbtName(name));
  if (found == byName_.end()) {
    throw name.unknown("semantic model", name.text(), keysOf(byName_));
  }
  return *found->second;
}

std::vector<const DbtModel*> DbtModels::ownersOf(const std::string& entity) const {
  std::vector<const DbtModel*> found;
  for (auto [owner, end] = owners_.equal_range(entity); owner != end; ++owner) {
    found.push_back(owner->second);
  }
  return found;
}

// Models that are partitioned alike also join on the partition, as in MetricFlow.
PlannedJoin joinOf(const DbtModel& from, const std::string& entity, const DbtModel& to) {
  if (to.hasValidity || !to.entities.at(entity).isKey()) {
    throw Unsupported{"a join to " + to.dataset.name() + " depends on when each of its rows is valid"};
  }
  PlannedJoin join{from.entities.at(entity).place,
                   from.dataset.table(),
                   {from.entityColumn(entity)},
                   to.dataset.table(),
                   {to.entityColumn(entity)}};
  for (const auto& [name, dimension] : to.dimensions) {
    const auto same = from.dimensions.find(name);
    if (dimension.partition && same != from.dimensions.end() && same->second.partition) {
      join.fromColumns.push_back(from.dataset.keyColumn(name));
      join.toColumns.push_back(to.dataset.keyColumn(name));
    }
  }
  return join;
}

void DbtModels::addJoins() {
  Plan& plan = reading_.plan;
  for (const DbtModel& model : models_) {
    for (const auto& entry : model.entities) {
      const std::string& name = entry.first;
      const DbtEntity& entity = entry.second;
      if (entity.isKey() && !model.hasValidity) {
        plan.report.attempt("key", model.dataset.name(), entity.place, [&] {
          plan.addKey({entity.place, model.dataset.table(), {model.entityColumn(name)}});
        });
      }
      for (const DbtModel* owner : ownersOf(name)) {
        base::checkpoint();
        if (owner != &model) {
          plan.report.attempt("join", model.dataset.name() + " -> " + owner->dataset.name(), entity.place,
                              [&] { plan.addJoin(joinOf(model, name, *owner)); });
        }
      }
    }
  }
}

}  // namespace coa::metric::interchange
