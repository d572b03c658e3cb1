#include "metric/interchange/dbt_aggregates.h"

#include "metric/interchange/date_functions.h"
#include "metric/interchange/tokens.h"
#include "schema/quoting.h"

namespace coa::metric::interchange {
namespace {

using Keys = std::vector<std::string_view>;

Keys operator+(Keys keys, const Keys& more) {
  keys.insert(keys.end(), more.begin(), more.end());
  return keys;
}

std::string numberAt(const Element& element) {
  std::string number = element.text();
  if (!Json::parse(number.starts_with('.') ? "0" + number : number, nullptr, false).is_number() ||
      number.size() > 100) {
    throw element.fault(sqlstate::kInvalidParameterValue, "\"" + number + "\" is not a number");
  }
  return number;
}

std::string percentileOf(const Element& measure, const std::string& value, bool median) {
  const Element parameters = measure["agg_params"].orElse(measure);
  const Element type = measure["percentile_type"];
  const bool discrete =
      type ? type.choice({"discrete", "continuous"}) == "discrete" : parameters["use_discrete_percentile"].flag();
  return std::string(discrete ? "percentile_disc(" : "percentile_cont(") +
         (median ? "0.5" : numberAt(parameters["percentile"])) + ") WITHIN GROUP (ORDER BY " + value + ")";
}

std::string standardGrain(const std::string& given, const Element& element) {
  const std::optional<std::string> grain = unitOfTime(given);
  if (!grain) {
    throw Unsupported{element.place().path + " has the grain " + given + ", which is not of the standard calendar"};
  }
  return *grain;
}

}  // namespace

void checkMetricKeys(const Element& metric, Report& report) {
  const Keys cumulative = {"window", "grain_to_date", "period_agg"};
  const Keys conversion = {"base_measure", "base_metric", "conversion_measure", "conversion_metric", "entity",
                           "calculation",  "window",      "constant_properties"};
  const Keys formula = {"numerator", "denominator", "expr"};
  const Keys filling = {"join_to_timespine", "fill_nulls_with"};
  const Keys general = {"name", "type", "description", "label", "config", "meta", "filter", "type_params"};
  const Keys ofNewerForm = {"agg",          "percentile",    "percentile_type",   "non_additive_dimension",
                            "input_metric", "input_metrics", "agg_time_dimension"};
  const Element nested = metric["type_params"];
  metric.expectKeys(nested ? general : general + ofNewerForm + cumulative + conversion + formula + filling, report);
  nested.expectKeys(formula + filling +
                        Keys{"metric_aggregation_params", "is_private", "measure", "input_measures", "metrics",
                             "window", "grain_to_date", "cumulative_type_params", "conversion_type_params"},
                    report);
  nested["cumulative_type_params"].expectKeys(cumulative + Keys{"metric"}, report);
  nested["conversion_type_params"].expectKeys(conversion, report);

  for (const Element& parameters : {nested.orElse(metric), nested["conversion_type_params"]}) {
    for (const char* key : {"measure", "base_measure", "conversion_measure"}) {
      parameters[key].expectKeys(filling + Keys{"name", "filter", "alias"}, report);
    }
    for (const char* key :
         {"numerator", "denominator", "metrics", "input_metrics", "input_metric", "base_metric", "conversion_metric"}) {
      for (const Element& input : parameters[key].items()) {
        input.expectKeys({"name", "filter", "alias", "offset_window", "offset_to_grain"}, report);
      }
    }
  }
}

std::string aggregateSql(const DbtMeasure& given, bool hasTime, std::set<std::string>& uses) {
  const Element& measure = given.element;
  const Dataset& dataset = given.model->dataset;
  const std::string function = measure["agg"].choice(
      {"sum", "min", "max", "average", "avg", "count", "count_distinct", "sum_boolean", "median", "percentile"});
  const Element& expression = given.expression;
  std::string value;
  try {
    value = dataset.qualify(expression ? withoutJinja(expression.text()) : schema::quoteIdentifier(given.name.text()),
                            uses);
  } catch (const base::Error& error) {
    throw Fault{expression.orElse(given.name).place(), error};
  }
  if ((value == "1" || value == "*") && (function == "count" || (function == "sum" && !hasTime))) {
    return "count(" + dataset.spelledTable() + ".*)";
  }
  if (function == "median" || function == "percentile") {
    return percentileOf(measure, value, function == "median");
  }
  if (function == "sum_boolean") {
    return "sum(CASE WHEN " + value + " THEN 1 ELSE 0 END)";
  }
  if (function == "count_distinct") {
    return "count(DISTINCT " + value + ")";
  }
  return (function == "average" ? "avg" : function) + "(" + value + ")";
}

std::string propertyOf(const DbtModel& model, const Element& name, std::set<std::string>& uses) {
  const std::string given = dbtName(name);
  if (const auto entity = model.entities.find(given); entity != model.entities.end()) {
    return asOperand(model.dataset.qualify(entity->second.expression, uses));
  }
  if (!model.dimensions.contains(given) && model.dataset.found()) {
    throw name.fault(sqlstate::kUndefinedObject,
                     "semantic model " + model.dataset.name() + " has no entity or dimension \"" + given + "\"");
  }
  return model.dataset.spell({given, true}, uses);
}

std::string intervalOf(const Element& window) {
  const std::string given =
      window.isMapping() ? window["count"].text() + " " + window["granularity"].text() : window.text();
  const Tokens tokens(given);
  const std::string& count = tokens[0].text;
  if (tokens.size() != 2 || count.find_first_not_of("0123456789") != std::string::npos || count.size() > 8 ||
      !tokens[1].isName()) {
    throw window.fault(sqlstate::kInvalidParameterValue, "invalid window \"" + given + "\"", "Write it like 7 days.");
  }
  const std::string grain = standardGrain(tokens[1].value, window);
  const int amount = std::stoi(count) * (grain == "quarter" ? 3 : 1);
  return "'" + std::to_string(amount) + " " + (grain == "quarter" ? "month" : grain) + (amount == 1 ? "'" : "s'");
}

std::string grainOf(const Element& grain) { return "'" + standardGrain(grain.text(), grain) + "'"; }

std::string accumulated(const std::string& sql, const Element& parameters, const Element& settings) {
  const auto setting = [&](const char* key) {
    return parameters["cumulative_type_params"][key].orElse(parameters[key]);
  };
  const Element pick = setting("period_agg");
  const std::string word = pick ? pick.choice({"first", "last", "average"}) : "first";
  // Off the time spine, MetricFlow does not see the days that have no value.
  const std::string end = ", '" + (word == "first" && !settings["join_to_timespine"].flag() ? "earliest" : word) + "')";
  if (setting("window") && setting("grain_to_date")) {
    throw setting("window").fault(sqlstate::kInvalidParameterValue,
                                  "a metric cannot have both window and grain_to_date");
  }
  if (setting("window")) {
    return "rolling(" + sql + ", " + intervalOf(setting("window")) + end;
  }
  if (setting("grain_to_date")) {
    return "period_to_date(" + sql + ", " + grainOf(setting("grain_to_date")) + end;
  }
  return "cumulative(" + sql + end;
}

std::string onAllPeriods(const std::string& sql, const Element& settings) {
  return settings["join_to_timespine"].flag() ? "fill_periods(" + sql + ")" : sql;
}

std::string filled(const std::string& sql, const Element& settings) {
  const Element value = settings["fill_nulls_with"];
  return value ? "coalesce(" + onAllPeriods(sql, settings) + ", " + numberAt(value) + ")" : onAllPeriods(sql, settings);
}

}  // namespace coa::metric::interchange
