#include "pg/catalog/rollups.h"

#include <cstdint>
#include <map>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/owner_query.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_collation.h>
#include <nodes/value.h>
#include <parser/parse_func.h>
#include <utils/guc.h>
#include <utils/lsyscache.h>
}

namespace coa::pg {
namespace {

using metric::rollup::StoredTable;

bool useRollups = true;

std::vector<StoredTable> readRollupTables(const std::string& namespaceName) {
  watchCatalogTable(
      guarded([] { return get_relname_relid("rollup_tables", get_namespace_oid("coa_internal", false)); }));
  std::vector<StoredTable> tables;
  for (TextRow& row : queryAsOwner("SELECT r.name, t.table_name, t.shape FROM coa_internal.rollup_tables AS t"
                                   " JOIN coa_internal.rollups AS r ON r.id = t.rollup_id"
                                   " JOIN coa_internal.namespaces AS n ON n.id = r.namespace_id"
                                   " WHERE n.name = $1 ORDER BY t.row_count, r.id, t.shape",
                                   {namespaceName})) {
    tables.push_back({std::move(*row[0]), {"coa_derived", std::move(*row[1])}, std::move(*row[2])});
  }
  return tables;
}

}  // namespace

std::vector<StoredTable> LiveRollups::tablesOf(const std::string& namespaceName) const {
  static std::uint64_t epoch = 0;
  static std::map<std::string, std::vector<StoredTable>> known;
  // Reading takes locks, which can bring in more messages.
  while (useRollups) {
    if (epoch != catalogEpoch()) {
      epoch = catalogEpoch();
      known.clear();
    }
    if (const auto found = known.find(namespaceName); found != known.end()) {
      return found->second;
    }
    known.emplace(namespaceName, readRollupTables(namespaceName));
  }
  return {};
}

bool LiveRollups::serves(const StoredTable& table) const {
  const RoleScope owner(RoleScope::As::Owner);
  const Datum name = textDatum(table.table.name);
  return guarded([name] {
    List* function =
        lappend(lappend(NIL, makeString(pstrdup("coa_internal"))), makeString(pstrdup("rollup_table_serves")));
    return DatumGetBool(
        OidFunctionCall1Coll(LookupFuncName(function, -1, nullptr, false), DEFAULT_COLLATION_OID, name));
  });
}

void defineRollupSetting() {
  DefineCustomBoolVariable("coa.use_rollups", "Lets metric queries read rollups in place of the tables.", nullptr,
                           &useRollups, true, PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

}  // namespace coa::pg
