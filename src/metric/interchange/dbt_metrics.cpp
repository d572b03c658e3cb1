#include "metric/interchange/dbt_metrics.h"

#include "base/cancellation.h"
#include "base/limits.h"
#include "metric/interchange/dbt_aggregates.h"
#include "metric/interchange/dbt_filters.h"
#include "metric/interchange/tokens.h"
#include "schema/quoting.h"
#include "text/unicode.h"

namespace coa::metric::interchange {
namespace {

// An input is a name, or a mapping with more.
Element settingsOf(const Element& input) { return input.isMapping() ? input : Element(); }

// A filter is one condition or a list, which dbt's compiled manifest wraps.
std::vector<Element> withFiltersOf(const Element& owner, std::vector<Element> filters) {
  const Element given = settingsOf(owner)["filter"];
  for (const Element& filter : (given.isMapping() ? given["where_filters"] : given).items()) {
    filters.push_back(filter.isMapping() ? filter["where_sql_template"] : filter);
  }
  return filters;
}

}  // namespace

std::string DbtMetrics::Aggregate::alone() const {
  const std::string timed = time ? "timed(" + sql + ", " + *time + ")" : sql;
  return conditions.empty() ? timed : "filtered(" + timed + ", " + allOf(conditions) + ")";
}

void DbtMetrics::addMeasure(const DbtModel& model, const Element& measure) {
  measure.expectKeys({"name", "description", "label", "config", "agg", "expr", "agg_params", "agg_time_dimension",
                      "non_additive_dimension", "create_metric"},
                     reading_.plan.report);
  if (!measures_.emplace(dbtName(measure["name"]), DbtMeasure::at(&model, measure)).second) {
    throw measure["name"].fault(sqlstate::kDuplicateObject, "measure \"" + measure.name() + "\" is defined twice");
  }
}

void DbtMetrics::addMetric(const Element& metric, const DbtModel* model) {
  checkMetricKeys(metric, reading_.plan.report);
  const std::string type =
      metric["type"] ? metric["type"].choice({"simple", "ratio", "derived", "cumulative", "conversion"}) : "simple";
  if (!metrics_.emplace(dbtName(metric["name"]), Entry{metric, model, type}).second) {
    throw metric["name"].fault(sqlstate::kDuplicateObject, "metric \"" + metric.name() + "\" is defined twice");
  }
}

void DbtMetrics::defineAll() {
  Plan& plan = reading_.plan;
  for (const auto& [name, measure] : measures_) {
    if (measure.element["create_metric"].flag()) {
      metrics_.emplace(name, Entry{measure.element, measure.model, "simple"});
      usedMeasures_.insert(name);
    }
  }
  for (const auto& metric : metrics_) {
    plan.define({.place = metric.second.element.place(), .name = metric.first, .foreignSql = true},
                [&](Planned& planned) { define(metric.second, planned); });
  }
  for (const auto& [name, measure] : measures_) {
    if (!usedMeasures_.contains(name)) {
      plan.report.add({"measure", name, kNotImported, measure.element.place(),
                       "no metric uses it; create_metric: true makes it one"});
    }
  }
}

void DbtMetrics::define(const Entry& entry, Planned& planned) {
  uses_.clear();
  depth_ = 0;
  planned.words = dbtWordsOf(entry.element);
  const Element meta = entry.element["config"]["meta"].orElse(entry.element["meta"]);
  for (const char* key : {"unit", "owner"}) {
    if (const Element value = meta[key]; value && value.value().kind == YamlValue::Kind::Scalar) {
      planned.options[key] = value.value().text;
    }
  }
  if (entry.type == "simple") {
    const Aggregate aggregate = ofSimple(entry, {});
    planned.expression = filled(aggregate.sql, aggregate.settings);
    planned.timeColumn = aggregate.time;
    if (!aggregate.conditions.empty()) {
      planned.filter = allOf(aggregate.conditions);
    }
    if (const Element measure = entry.parameters()["measure"];
        measure && !planned.words.description && !entry.element["agg"]) {
      planned.words.description = dbtWordsOf(measures_.at(dbtName(measure)).element).description;
    }
  } else {
    planned.expression = writtenOut(entry, {});
  }
  planned.uses = uses_;
}

const DbtMetrics::Entry& DbtMetrics::metricAt(const Element& input) const {
  const auto found = metrics_.find(dbtName(input));
  if (found == metrics_.end()) {
    throw input.unknown("metric", input.name(), keysOf(metrics_));
  }
  return found->second;
}

DbtMetrics::Aggregate DbtMetrics::aggregateOf(const Element& input, bool isMeasure, const Filters& filters) {
  if (!isMeasure) {
    const Entry& entry = metricAt(input);
    if (entry.type != "simple") {
      throw input.fault(sqlstate::kWrongObjectType, "metric \"" + input.name() + "\" is not a simple one");
    }
    return ofSimple(entry, withFiltersOf(input, filters));
  }
  const auto found = measures_.find(dbtName(input));
  if (found == measures_.end()) {
    throw measures_.empty() ? input.fault(sqlstate::kUndefinedObject, "measure \"" + input.name() + "\" does not exist",
                                          "Put the files of the semantic models into the same document.")
                            : input.unknown("measure", input.name(), keysOf(measures_));
  }
  usedMeasures_.insert(found->first);
  return ofMeasure(found->second, settingsOf(input), withFiltersOf(input, filters));
}

DbtMetrics::Aggregate DbtMetrics::ofSimple(const Entry& entry, Filters filters) {
  filters = withFiltersOf(entry.element, std::move(filters));
  if (entry.model != nullptr && entry.element["agg"]) {
    return ofMeasure(DbtMeasure::at(entry.model, entry.element), entry.element, filters);
  }
  // dbt's compiled manifest has the newer form's aggregates here.
  const Element parameters = entry.parameters();
  if (const Element aggregate = parameters["metric_aggregation_params"]; aggregate && !parameters["measure"]) {
    return ofMeasure(
        {&models_.named(aggregate["semantic_model"]), aggregate, entry.element["name"], parameters["expr"]}, parameters,
        filters);
  }
  return aggregateOf(entry.parameters()["measure"], true, filters);
}

std::string DbtMetrics::timeOf(const DbtModel& model, const Element& name) {
  const std::string dimension = name ? dbtName(name) : *model.timeDimension;
  const auto found = model.dimensions.find(dimension);
  if (found == model.dimensions.end() || found->second.grain.empty()) {
    model.dataset.table();
    throw name.orElse(model.element).unknown("time dimension", dimension, keysOf(model.dimensions));
  }
  return model.dataset.spell({dimension, true}, uses_);
}

// MetricFlow sees a time only to its declared grain, which decides what counts as last or as within a window.
std::string DbtMetrics::periodOf(const DbtModel& model, const Element& name) {
  const std::string time = timeOf(model, name);
  const std::string dimension = name ? dbtName(name) : *model.timeDimension;
  const std::string& grain = model.dimensions.at(dimension).grain;
  const bool isExact = (grain != "second" && grain.ends_with("second")) ||
                       (grain == "day" && model.dataset.typeOf(dimension, reading_.catalog) == schema::TypeKind::Date);
  return isExact ? time : "date_trunc('" + grain + "', " + time + ")";
}

DbtMetrics::Aggregate DbtMetrics::ofMeasure(const DbtMeasure& given, const Element& settings, const Filters& filters) {
  const DbtModel& model = *given.model;
  const Element& measure = given.element;
  Aggregate aggregate{.model = &model, .settings = settings};
  if (measure["agg_time_dimension"] || model.timeDimension) {
    aggregate.time = timeOf(model, measure["agg_time_dimension"]);
    aggregate.period = periodOf(model, measure["agg_time_dimension"]);
  }
  aggregate.sql = aggregateSql(given, aggregate.time.has_value(), uses_);
  if (const Element window = measure["non_additive_dimension"]) {
    window.expectKeys({"name", "window_choice", "window_agg", "window_groupings", "group_by"}, reading_.plan.report);
    const Element choice = window["window_choice"].orElse(window["window_agg"]);
    std::string arguments = aggregate.sql + ", " + periodOf(model, window["name"]);
    for (const Element& entity : window["window_groupings"].orElse(window["group_by"]).items()) {
      arguments += ", " + propertyOf(model, entity, uses_);
    }
    aggregate.sql = (choice && choice.choice({"min", "max"}) == "max" ? "at_last(" : "at_first(") + arguments + ")";
  }
  for (const Element& filter : filters) {
    aggregate.conditions.push_back(translateFilter(filter, model, models_, uses_));
  }
  return aggregate;
}

std::string DbtMetrics::conversionOf(const Entry& entry, const Filters& filters) {
  const Element parameters = entry.parameters()["conversion_type_params"].orElse(entry.parameters());
  const auto side = [&](const std::string& name, const Filters& outer) {
    const Element measure = parameters[name + "_measure"];
    const Element metric = parameters[name + "_metric"];
    const bool isMeasure = measure || !metric;
    Aggregate aggregate = aggregateOf(isMeasure ? measure : metric, isMeasure, outer);
    aggregate.time = aggregate.period;
    return aggregate;
  };
  const Aggregate base = side("base", withFiltersOf(entry.element, filters));
  const Aggregate later = side("conversion", {});
  const auto same = [&](const Element& first, const Element& second) {
    return propertyOf(*base.model, first, uses_) + " = " + propertyOf(*later.model, second, uses_);
  };
  std::string arguments = base.alone() + ", " + later.alone() + ", " + same(parameters["entity"], parameters["entity"]);
  for (const Element& property : parameters["constant_properties"].items()) {
    arguments += " AND " + same(property["base_property"], property["conversion_property"]);
  }
  if (parameters["window"]) {
    arguments += ", " + intervalOf(parameters["window"]);
  }
  const Element calculation = parameters["calculation"];
  const bool isRate =
      !calculation || calculation.choice({"conversions", "conversion", "conversion_rate"}) == "conversion_rate";
  const std::string sql = isRate ? onAllPeriods("conversion_rate(" + arguments + ")", base.settings)
                                 : filled("conversions(" + arguments + ")", later.settings);
  // In dbt a group where nothing converts has no value, unless fill_nulls_with gives it one.
  return later.sql.starts_with("count(") && !later.settings["fill_nulls_with"] ? "nullif(" + sql + ", 0)" : sql;
}

std::string DbtMetrics::inputOf(const Element& input, Filters filters) {
  const Element settings = settingsOf(input);
  filters = withFiltersOf(input, std::move(filters));
  const bool shifted = settings["offset_window"] || settings["offset_to_grain"];
  std::string sql;
  if (filters.empty()) {
    // It may also be one that the namespace has already.
    uses_.insert(Planned::metricId(dbtName(input)));
    sql = schema::quoteIdentifier(dbtName(input));
  } else {
    sql = asOperand(writtenOut(metricAt(input), filters));
  }
  if (!shifted) {
    return sql;
  }
  return settings["offset_window"] ? "previous(" + sql + ", " + intervalOf(settings["offset_window"]) + ")"
                                   : "at_start(" + sql + ", " + grainOf(settings["offset_to_grain"]) + ")";
}

std::string DbtMetrics::formulaOf(const Entry& entry, Filters filters) {
  const Element parameters = entry.parameters();
  filters = withFiltersOf(entry.element, std::move(filters));
  if (entry.type == "ratio") {
    const std::string numerator = inputOf(parameters["numerator"], filters);
    return numerator + " / " + inputOf(parameters["denominator"], filters);
  }
  std::map<std::string, Element> inputs;
  for (const Element& input : parameters["metrics"].orElse(parameters["input_metrics"]).items()) {
    const std::string name = dbtName(settingsOf(input)["alias"].orElse(input));
    if (!inputs.emplace(name, input).second) {
      throw input.fault(sqlstate::kDuplicateObject, "two inputs are named \"" + name + "\"", "Give one an alias.");
    }
  }
  const auto inputNamed = [&](const Reference& name) -> std::optional<std::string> {
    const std::string given = name.parts.empty() ? "*" : text::toLower(name.parts.back().text);
    const auto input = inputs.find(given);
    if (input == inputs.end()) {
      throw parameters["expr"].unknown("input metric", given, keysOf(inputs));
    }
    return inputOf(input->second, filters);
  };
  return rewriteSql(withoutJinja(parameters["expr"].text()), {.name = inputNamed});
}

// A filter names its dimensions by the path from each measure, so it is written out on every aggregate under it.
std::string DbtMetrics::writtenOut(const Entry& entry, const Filters& filters) {
  base::checkpoint();
  if (++depth_ > limits::kMetricNesting) {
    throw entry.element.fault(sqlstate::kInvalidObjectDefinition,
                              "metric \"" + entry.element.name() + "\" is computed from itself, or nested too deeply");
  }
  std::string sql;
  if (entry.type == "simple") {
    const Aggregate aggregate = ofSimple(entry, filters);
    sql = filled(aggregate.alone(), aggregate.settings);
  } else if (entry.type == "cumulative") {
    const Element parameters = entry.parameters();
    const Element metric = parameters["input_metric"].orElse(parameters["cumulative_type_params"]["metric"]);
    const bool isMeasure = parameters["measure"] || !metric;
    const Aggregate aggregate =
        aggregateOf(isMeasure ? parameters["measure"] : metric, isMeasure, withFiltersOf(entry.element, filters));
    sql = filled(accumulated(aggregate.alone(), parameters, aggregate.settings), aggregate.settings);
  } else {
    sql = entry.type == "conversion" ? conversionOf(entry, filters) : formulaOf(entry, filters);
  }
  checkSqlSize(sql);
  --depth_;
  return sql;
}

}  // namespace coa::metric::interchange
