// Metric queries, coa.dimensions, and the part of defining a metric that SQL cannot do.

#include <algorithm>
#include <array>
#include <cstdint>
#include <functional>

#include "metric/check.h"
#include "metric/compiler.h"
#include "metric/dimensions.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/options.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/version.h"
#include "pg/exec/caller_runner.h"
#include "pg/exec/caps.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/metric_sql_cache.h"
#include "pg/exec/receivers.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/result_types.h"
#include "pg/exec/saved_statement.h"
#include "relational/printer.h"
#include "schema/quoting.h"

extern "C" {
#include <catalog/namespace.h>
#include <miscadmin.h>
#include <utils/array.h>
#include <utils/builtins.h>
}

namespace coa::pg {
namespace {

std::optional<std::string> optionalString(FunctionCallInfo fcinfo, int index) {
  return std::optional<std::string>(optionalText(fcinfo, index));
}

// Checks as the caller, and returns the upserts that publish what passed.
Datum checkedUpserts(std::optional<std::string_view> namespaceName,
                     const std::function<void(metric::Checker&)>& check) {
  const auto version = openVersion(namespaceName, AccessLevel::Steward);
  const RoleScope asCaller(RoleScope::As::Caller);
  GuardedCatalog catalog(false);
  CallerRunner runner;
  metric::Checker checker(*version, catalog, runner);
  check(checker);
  checker.checkDependents();
  for (const base::Error& warning : checker.warnings()) {
    report(WARNING, warning);
  }
  return jsonbDatum(checker.upserts());
}

std::vector<std::string> entriesOf(FunctionCallInfo fcinfo, int index, const std::string& name) {
  if (!PG_ARGISNULL(index) && guarded([&] { return array_contains_nulls(PG_GETARG_ARRAYTYPE_P(index)); })) {
    throw base::Error(sqlstate::kNullValueNotAllowed, "argument \"" + name + "\" must not contain a null");
  }
  return textArray(fcinfo, index);
}

// All that a query's SQL and its check depend on, besides what factsEpoch() watches. No text holds a zero byte.
std::string metricSqlKey(const metric::Query& query, std::string_view options, const base::Version& version) {
  std::string key = std::to_string(reinterpret_cast<std::uintptr_t>(&version)) + ' ' + std::to_string(GetUserId()) +
                    ' ' + std::to_string(query.metrics.size());
  const auto add = [&](std::string_view part) { key.append(1, '\0').append(part); };
  add(namespace_search_path);
  add(options);
  add(query.now.value_or(""));
  add(query.filter.value_or(""));
  std::ranges::for_each(query.metrics, add);
  std::ranges::for_each(query.dimensions, add);
  return key;
}

struct MetricSql {
  std::string text;
  std::vector<base::ResultColumn> columns;  // Only sure to be there when it is to be run.
};

// For a call with the arguments (metrics, dimensions, filter, options, namespace).
MetricSql metricSqlFor(FunctionCallInfo fcinfo, bool toBeRun = true) {
  static MetricSqlCache cache;

  if (PG_ARGISNULL(0)) {
    throw base::Error(sqlstate::kNullValueNotAllowed, "argument \"metrics\" must not be null");
  }
  metric::Query query{.metrics = entriesOf(fcinfo, 0, "metrics"),
                      .dimensions = entriesOf(fcinfo, 1, "dimensions"),
                      .filter = optionalString(fcinfo, 2)};
  const std::optional<std::string_view> options = optionalJson(fcinfo, 3);
  readMetricOptions(options, query);
  const auto version = openVersion(optionalText(fcinfo, 4), AccessLevel::Reader);
  GuardedCatalog catalog(false);
  const std::uint64_t epoch = factsEpoch();
  // Whether a rollup serves changes with the rows.
  const bool mayKeep = catalog.tablesOf(version->info().namespaceName).empty();
  std::string key = metricSqlKey(query, options.value_or(""), *version);
  MetricSql sql{mayKeep ? cache.find(key) : ""};
  if (!sql.text.empty()) {
    sql.columns = toBeRun ? CallerRunner().describe(sql.text) : sql.columns;
    return sql;
  }
  const metric::Compiled compiled = metric::compile(query, libraryOf(version), catalog);
  sql.text = relational::printSql(compiled.relation);
  sql.columns = CallerRunner().describe(sql.text);
  // Nothing watches what the guard has passed.
  if (mayKeep && !compiled.hasSelect && compiled.rollups.empty()) {
    cache.add(std::move(key), {sql.text, catalog.tableIds()}, epoch);
  }
  return sql;
}

}  // namespace

COA_FUNCTION(coa_checked_metric) {
  metric::Definition definition{.name = std::string(requiredText(fcinfo, 0, "name")),
                                .expression = std::string(requiredText(fcinfo, 1, "expression")),
                                .timeColumn = optionalString(fcinfo, 2),
                                .filter = optionalString(fcinfo, 3),
                                .synonyms = textArray(fcinfo, 4),
                                .description = optionalString(fcinfo, 5)};
  metric::readOptions(optionalJson(fcinfo, 6).value_or("null"), definition);
  return checkedUpserts(optionalText(fcinfo, 7), [&](metric::Checker& checker) {
    checker.propose(definition);
    checker.check(definition.name);
  });
}

COA_FUNCTION(coa_checked_dimension) {
  const metric::ComputedDimension dimension{.table = {std::string(requiredText(fcinfo, 0, "table_schema")),
                                                      std::string(requiredText(fcinfo, 1, "table_name"))},
                                            .name = std::string(requiredText(fcinfo, 2, "name")),
                                            .expression = std::string(requiredText(fcinfo, 3, "expression")),
                                            .synonyms = textArray(fcinfo, 4),
                                            .description = optionalString(fcinfo, 5)};
  return checkedUpserts(optionalText(fcinfo, 6), [&](metric::Checker& checker) {
    checker.propose(dimension);
    checker.check(dimension.table, dimension.name);
  });
}

COA_FUNCTION(coa_query_metrics) {
  ReturnSetInfo& result = beginResult(fcinfo);
  const std::string sql = "SELECT pg_catalog.to_jsonb(result.*) FROM (" + metricSqlFor(fcinfo).text + ") AS result";
  withinCallersCaps(optionalText(fcinfo, 4), [&] { SavedStatement(sql, {}).run({}, rowReceiver(result)); });
  return 0;
}

COA_FUNCTION(coa_metric_rows) {
  const auto* call = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (call == nullptr || call->expectedDesc == nullptr) {
    throw base::Error(sqlstate::kFeatureNotSupported, "coa.metric_rows needs a column definition list")
        .withHint(
            "Write SELECT * FROM coa.metric_rows(...) AS t(country text, revenue numeric), or use coa.query_metrics.");
  }
  ReturnSetInfo& result = beginResult(fcinfo);
  const MetricSql sql = metricSqlFor(fcinfo);
  std::string own;
  for (const base::ResultColumn& column : sql.columns) {
    own += (own.empty() ? "" : ", ") + schema::quoteIdentifier(column.name) + " " + column.type;
  }
  if (result.setDesc->natts != std::ssize(sql.columns)) {
    throw base::Error(sqlstate::kDatatypeMismatch, "the query has " + std::to_string(sql.columns.size()) +
                                                       " columns, and the column definition list has " +
                                                       std::to_string(result.setDesc->natts))
        .withHint("Write AS t(" + own + ").");
  }
  std::string casts;
  for (int i = 0; i < result.setDesc->natts; ++i) {
    const FormData_pg_attribute& wanted = *TupleDescAttr(result.setDesc, i);
    casts += (i == 0 ? "result." : ", result.") + schema::quoteIdentifier(sql.columns[i].name) +
             "::" + guarded([&] { return format_type_with_typemod(wanted.atttypid, modifierForCast(wanted)); });
  }
  withinCallersCaps(optionalText(fcinfo, 4), [&] {
    SavedStatement("SELECT " + casts + " FROM (" + sql.text + ") AS result", {}).run({}, rowReceiver(result));
  });
  return 0;
}

COA_FUNCTION(coa_metrics_to_sql) { return textDatum(metricSqlFor(fcinfo, false).text); }

COA_FUNCTION(coa_dimensions) {
  ResultRows rows(fcinfo);
  const std::string name(requiredText(fcinfo, 0, "metric"));
  checkOptions(fcinfo, 1, {});
  const auto version = openVersion(optionalText(fcinfo, 2), AccessLevel::Reader);
  GuardedCatalog catalog(false);
  for (const metric::LegalDimension& found : metric::dimensionsOf(name, libraryOf(version), catalog)) {
    rows.add([&] {
      return std::to_array<OptionalDatum>({textDatum(found.spelling), textUnlessEmpty(found.table.schema),
                                           textUnlessEmpty(found.table.name), textDatum(found.column),
                                           textDatum(found.type.sqlName()), BoolGetDatum(found.isTime),
                                           BoolGetDatum(found.repeatsRows), textUnlessEmpty(found.description)});
    });
  }
  return 0;
}

}  // namespace coa::pg
