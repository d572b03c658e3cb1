#include "pg/exec/metric_session.h"

#include <algorithm>

#include "pg/bridge/errors.h"
#include "pg/catalog/types.h"
#include "pg/catalog/version.h"
#include "pg/exec/clock.h"
#include "pg/guard/deparse.h"
#include "pg/guard/tree.h"
#include "sqltext/subqueries.h"
#include "text/utc_offset.h"

extern "C" {
#include <nodes/makefuncs.h>
#include <nodes/nodeFuncs.h>
}

namespace coa::pg {
namespace {

// The printer's aliases have no underscore, so none of these can hide a table of the outer query.
void renameInnerTables(Node* node) {
  if (IsA(node, RangeTblEntry)) {
    auto& entry = as<RangeTblEntry>(node);
    if (entry.rtekind != RTE_JOIN || entry.alias != nullptr) {
      guarded([&] {
        entry.alias = makeAlias(psprintf("in_%.50s", entry.eref->aliasname),
                                entry.alias != nullptr ? entry.alias->colnames : NIL);
      });
    }
  }
  std::ranges::for_each(childrenOf(node), renameInnerTables);
}

}  // namespace

metric::Library& libraryOf(const std::shared_ptr<const base::Version>& version) {
  return keptWith<metric::Library>(version);
}

schema::TablePtr GuardedCatalog::query(const std::string& sql, const schema::ExposedColumns& exposed) {
  if (const auto found = queries_.find(sql); found != queries_.end()) {
    return found->second;
  }
  schema::Table table;
  inSandbox([&] {
    Query& query = *checkSql(sql, {.exposed = &exposed}).query;
    for (TargetEntry* target : elementsOf<TargetEntry>(query.targetList)) {
      if (target->resjunk) {
        continue;
      }
      const std::string wish = std::string(target->resname) == "?column?" ? "column" : target->resname;
      std::string name = wish;
      for (int number = 2; table.find(name); ++number) {
        name = "column_" + std::to_string(number);
      }
      const Node* value = &as<Node>(target->expr);
      target->resname = guarded([&] { return pstrdup(name.c_str()); });
      table.columns.push_back({name, describeType(guarded([&] { return exprType(value); }),
                                                  guarded([&] { return exprCollation(value); }))});
    }
    if (sql.find(sqltext::kOuterMark) != std::string::npos) {
      renameInnerTables(&as<Node>(&query));
    }
    fixDeparseSettings();
    table.sql = deparseQuery(query);
  });
  return queries_[sql] = std::make_shared<const schema::Table>(std::move(table));
}

void readMetricOptions(std::optional<std::string_view> json, metric::Query& query) {
  metric::readOptions(json.value_or("null"), query);
  const std::optional<std::string>& zone = query.time.zone;
  const TimeZoneScope scope(zone ? std::optional(text::zoneSetting(*zone)) : std::nullopt);
  if (query.now) {
    query.now = canonicalTimestamp(*query.now, "now");
  }
}

}  // namespace coa::pg
