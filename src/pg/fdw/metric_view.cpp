#include "pg/fdw/metric_view.h"

#include <algorithm>
#include <array>

#include "metric/compiler.h"
#include "metric/entries.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/rollups.h"
#include "pg/catalog/types.h"
#include "pg/catalog/version.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_types.h"
#include "pg/fdw/calendar.h"
#include "pg/fdw/sql_text.h"
#include "relational/printer.h"
#include "text/names.h"

extern "C" {
#include <catalog/pg_type.h>
#include <commands/defrem.h>
#include <foreign/foreign.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

std::optional<std::string> optionIn(const List* options, std::string_view name) {
  for (DefElem* option : each<DefElem>(options)) {
    if (option->defname == name) {
      return guarded([option] { return defGetString(option); });
    }
  }
  return std::nullopt;
}

ViewColumn readColumn(Oid table, AttrNumber number, const char* name, metric::Library& library) {
  const List* options = guarded([&] { return GetForeignColumnOptions(table, number); });
  ViewColumn column{.number = number, .name = name, .type = guarded([&] { return get_atttype(table, number); })};
  if (const std::optional<std::string> text = optionIn(options, "metric")) {
    const metric::MetricEntry entry = metric::readMetricEntry(*text, library);
    column.isMetric = true;
    column.expression = entry.expression;
    column.nature = entry.named != nullptr ? entry.named->definition.nature : metric::Nature::Other;
  } else if (const std::optional<std::string> dimension = optionIn(options, "dimension")) {
    const metric::DimensionEntry entry = metric::readDimensionEntry(*dimension);
    column.expression = entry.expression;
    column.grain = entry.grain;
  }
  return column;
}

// Each lies within the next. Weeks and fiscal periods are made of days, and lie within none of these.
constexpr std::array<std::string_view, 7> kNestedGrains = {"second", "minute",  "hour", "day",
                                                           "month",  "quarter", "year"};

bool liesWithin(std::string_view fine, std::string_view coarse) {
  const auto place = [](std::string_view grain) { return std::ranges::find(kNestedGrains, grain); };
  const auto* limit = place(coarse) != kNestedGrains.end() ? place(coarse) : place("day");
  return place(fine) <= limit;
}

}  // namespace

MetricView::MetricView(Oid table) {
  const List* options = guarded([table] { return GetForeignTable(table)->options; });
  version_ = openVersion(optionIn(options, "namespace"), AccessLevel::Reader);
  hasRollups_ = !LiveRollups().tablesOf(version_->info().namespaceName).empty();
  readMetricOptions(optionIn(options, "options").value_or("{}"), settings_);
  settings_.sorted = false;
  settings_.ofView = true;
  for (AttrNumber number = 1; const char* name = guarded([&] { return get_attname(table, number, true); }); ++number) {
    columns_.push_back(readColumn(table, number, name, libraryOf(version_)));
  }
}

std::vector<AttrNumber> MetricView::dimensions() const {
  std::vector<AttrNumber> numbers;
  for (const ViewColumn& column : columns_) {
    if (!column.isMetric) {
      numbers.push_back(column.number);
    }
  }
  return numbers;
}

std::string MetricView::grainFor(AttrNumber time, const std::string& period) const {
  const ViewColumn& dimension = column(time);
  if (!dimension.grain.empty() && (dimension.grain == period || liesWithin(period, dimension.grain))) {
    return dimension.grain;
  }
  // The reader's date_trunc has the session's zone, and weeks that start on Monday.
  const bool hasOtherCalendar =
      (dimension.type == TIMESTAMPTZOID && settings_.time.zone) || (period == "week" && settings_.time.weekStart != 1);
  return !hasOtherCalendar && (dimension.grain.empty() || liesWithin(dimension.grain, period)) ? period : "";
}

void MetricView::checkAggregate(std::string_view builtInName, Node* value, AttrNumber metric) const {
  if (builtInName.empty() || builtInName == "sum") {
    return;
  }
  using enum metric::Nature;
  const metric::Nature needed = builtInName == "avg" ? Average : builtInName == "min" ? Minimum : Maximum;
  const bool isAlone = !guarded([value] { return containsNode(value, [](Node* node) { return IsA(node, OpExpr); }); });
  if (!isAlone || column(metric).nature != needed) {
    throw base::Error(sqlstate::kFeatureNotSupported,
                      "cannot apply " + std::string(builtInName) + "() to metric \"" + column(metric).name + "\"")
        .withDetail("A metric has one value for each group, which is not an average or extreme of smaller groups.")
        .withHint("sum() and coa.measure() give that value. To compare groups, aggregate them in an outer query.");
  }
}

std::string MetricView::dimensionText(AttrNumber number, const std::string& grain) const {
  const std::string& cut = grain.empty() ? column(number).grain : grain;
  return column(number).expression + (cut.empty() ? "" : ":" + cut);
}

std::string MetricView::checkedSqlText(Node* expression, metric::Query& query) const {
  SqlOverColumns sql = splitSqlOf(expression);
  if (sql.columns.empty()) {
    sql.pieces[0] = castTo(sql.pieces[0], exprType(expression));  // GROUP BY takes a bare constant as a position.
  }
  std::string call = "checked_sql(" + std::to_string(query.checkedSql.size());
  for (std::size_t i = 0; i < sql.columns.size(); ++i) {
    // The start of a period costs more to compute than the time itself, but a rollup may have it.
    const std::string period = hasRollups_ ? steadyPeriodOf(expression, sql.columns[i]) : "";
    call += ", " + dimensionText(sql.columns[i], period.empty() ? "" : grainFor(sql.columns[i], period));
    if (!period.empty()) {
      sql.pieces[i] += "CAST(";
      sql.pieces[i + 1].insert(0, " AS " + typeSql(column(sql.columns[i]).type) + ")");
    }
  }
  query.checkedSql.push_back({std::move(sql.pieces), describeType(exprType(expression), exprCollation(expression))});
  return call + ")";
}

// The compiler reads a range of days itself, so that it can tell which periods are wanted.
std::string MetricView::conditionText(Node* condition, metric::Query& query) const {
  const std::optional<DayBound> bound = dayBoundOf(condition);
  if (!bound || (column(bound->column).type == TIMESTAMPTZOID && settings_.time.zone)) {
    return checkedSqlText(condition, query);
  }
  return "(" + dimensionText(bound->column) + ") " + bound->comparison + " '" + bound->day + "'";
}

metric::Query MetricView::metricQuery(const ViewQuery& request) const {
  metric::Query query = settings_;
  for (const ViewKey& key : request.keys) {
    query.dimensions.push_back(
        (key.expression != nullptr ? checkedSqlText(key.expression, query) : dimensionText(key.column, key.grain)) +
        " AS key_" + std::to_string(query.dimensions.size() + 1));
  }
  for (const AttrNumber number : request.metrics) {
    query.metrics.push_back(column(number).expression + " AS metric_" + std::to_string(query.metrics.size() + 1));
  }
  std::vector<std::string> conditions;
  conditions.reserve(request.conditions.size());
  for (Node* condition : request.conditions) {
    conditions.push_back(conditionText(condition, query));
  }
  if (!conditions.empty()) {
    query.filter = text::joinWords(conditions, " AND ");
  }
  return query;
}

void MetricView::addReadableMetrics(ViewQuery& request) const {
  std::optional<base::Error> denial;
  for (const ViewColumn& column : columns_) {
    if (!column.isMetric || std::ranges::find(request.metrics, column.number) != request.metrics.end()) {
      continue;
    }
    try {
      metric::Query trial = metricQuery({.keys = request.keys, .metrics = {column.number}});
      trial.useRollups = false;
      GuardedCatalog catalog(false);
      metric::compile(trial, libraryOf(version_), catalog);
      request.metrics.push_back(column.number);
    } catch (const base::Error& error) {
      // The second is a metric that has no value at this grain, such as last month's without a period.
      if (error.sqlState() != sqlstate::kInsufficientPrivilege && error.sqlState() != sqlstate::kFeatureNotSupported) {
        throw;
      }
      denial = error;
    }
  }
  if (request.metrics.empty() && denial) {
    throw base::Error(*denial);
  }
}

// A cast to the type that a column once had could round or cut a value.
void MetricView::checkTypes(const ViewQuery& request, const std::string& sql) const {
  TupleDesc types = resultTypesOf(*analysed(sql));
  const auto check = [&](std::size_t position, const ViewColumn& column) {
    if (const Oid type = TupleDescAttr(types, position)->atttypid; type != column.type) {
      throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                        "column \"" + column.name + "\" of a metric view no longer has the type of its definition")
          .withDetail("The column is " + typeSql(column.type) + ", and the definition gives " + typeSql(type) + ".")
          .withHint("Call coa.create_metric_view again. The view coa.metric_views has its arguments.");
    }
  };
  for (std::size_t i = 0; i < request.keys.size(); ++i) {
    if (request.keys[i].expression == nullptr && request.keys[i].grain.empty()) {
      check(i, column(request.keys[i].column));
    }
  }
  for (std::size_t i = 0; i < request.metrics.size(); ++i) {
    check(request.keys.size() + i, column(request.metrics[i]));
  }
}

std::string MetricView::compile(const ViewQuery& request) {
  ViewQuery whole = request;
  if (request.withEveryMetric) {
    addReadableMetrics(whole);
  }
  GuardedCatalog catalog(false);
  const metric::Compiled compiled = metric::compile(metricQuery(whole), libraryOf(version_), catalog);
  std::string sql = relational::printSql(compiled.relation);
  checkTypes(request, sql);
  rollups_.insert(compiled.rollups.begin(), compiled.rollups.end());
  return sql;
}

std::string MetricView::rollupsUsed() const { return text::joinWords({rollups_.begin(), rollups_.end()}, ", "); }

}  // namespace coa::pg
