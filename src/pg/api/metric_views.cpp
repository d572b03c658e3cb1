// The part of coa.create_metric_view that SQL cannot do.

#include <nlohmann/json.hpp>
#include <optional>
#include <utility>

#include "metric/compiler.h"
#include "metric/context.h"
#include "metric/entries.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/version.h"
#include "pg/exec/metric_session.h"
#include "pg/exec/result_types.h"
#include "pg/guard/relations.h"
#include "relational/printer.h"

extern "C" {
#include <nodes/primnodes.h>
}

namespace coa::pg {
namespace {

// None where the metrics have no value at this grain, as a running total has none by the very instant.
std::optional<metric::Compiled> compileIfDefined(const metric::Query& query, metric::Library& library,
                                                 schema::Catalog& catalog) {
  try {
    return metric::compile(query, library, catalog);
  } catch (const base::Error& error) {
    if (error.sqlState() != sqlstate::kFeatureNotSupported) {
      throw;
    }
    return std::nullopt;
  }
}

// The view's queries choose a grain for a time that has none, so its columns are described all the same.
metric::Compiled compileForTypes(const metric::Query& query, metric::Library& library, schema::Catalog& catalog) {
  if (std::optional<metric::Compiled> compiled = compileIfDefined(query, library, catalog)) {
    return std::move(*compiled);
  }
  metric::Context context(query, library, catalog);
  context.isCheck = true;
  return metric::compile(context);
}

// The table column that a dimension is, if the server can tell.
void addSourceColumn(nlohmann::json& described, metric::Query query, const std::string& dimension,
                     metric::Library& library, schema::Catalog& catalog) {
  for (const std::string& metric : std::exchange(query.metrics, {})) {
    query.metrics = {metric};
    query.dimensions = {dimension};
    const std::optional<metric::Compiled> compiled = compileIfDefined(query, library, catalog);
    if (!compiled) {
      continue;
    }
    const std::string sql = relational::printSql(compiled->relation);
    const auto* target = static_cast<const TargetEntry*>(linitial(analysed(sql)->targetList));
    if (const Oid table = target->resorigtbl; OidIsValid(table)) {
      const schema::TableName name = nameOfRelation(table);
      described["table_schema"] = name.schema;
      described["table_name"] = name.name;
      described["column_name"] = nameOfColumn(table, target->resorigcol);
      return;
    }
  }
}

}  // namespace

COA_FUNCTION(coa_metric_view_columns) {
  metric::Query query{.metrics = textArray(fcinfo, 0), .dimensions = textArray(fcinfo, 1)};
  readMetricOptions(optionalJson(fcinfo, 2), query);
  const auto version = openVersion(optionalText(fcinfo, 3), AccessLevel::Reader);
  const RoleScope asCaller(RoleScope::As::Caller);
  query.useRollups = false;
  query.ofView = true;
  GuardedCatalog catalog(false);
  const metric::Compiled compiled = compileForTypes(query, libraryOf(version), catalog);
  TupleDesc types = resultTypesOf(*analysed(relational::printSql(compiled.relation)));

  nlohmann::json columns = nlohmann::json::array();
  for (std::size_t i = 0; i < query.dimensions.size() + query.metrics.size(); ++i) {
    const bool isMetric = i >= query.dimensions.size();
    const std::string& text = isMetric ? query.metrics[i - query.dimensions.size()] : query.dimensions[i];
    nlohmann::json described = {{"name", compiled.columns.at(i).name},
                                {"kind", isMetric ? "metric" : "dimension"},
                                {"entry", text},
                                {"type", columnTypeSql(*TupleDescAttr(types, i))}};
    if (isMetric) {
      const metric::Metric* named = metric::readMetricEntry(text, libraryOf(version)).named;
      described["metric"] = named != nullptr ? named->definition.name : "";
    } else {
      const metric::DimensionEntry entry = metric::readDimensionEntry(text);
      if (!entry.grain.empty()) {
        described["grain"] = entry.grain;
      }
      addSourceColumn(described, query, entry.expression, libraryOf(version), catalog);
    }
    columns.push_back(std::move(described));
  }
  return jsonbDatum(columns.dump());
}

}  // namespace coa::pg
