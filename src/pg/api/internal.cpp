// What the catalog's SQL needs from C: its way in from the public API, and its way back to the caller.

#include "pg/act/execution.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/spi.h"
#include "text/nearest.h"

extern "C" {
#include <catalog/namespace.h>
#include <catalog/pg_proc.h>
#include <commands/trigger.h>
#include <executor/spi.h>
#include <utils/builtins.h>
#include <utils/inval.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

// The function of coa_internal with the same name and signature, kept for the calls that follow in this statement.
FmgrInfo* internalTwin(FmgrInfo* publicFunction) {
  if (publicFunction->fn_extra == nullptr) {
    Oid* types = nullptr;
    int count = 0;
    const Oid result = get_func_signature(publicFunction->fn_oid, &types, &count);
    const char* name = get_func_name(publicFunction->fn_oid);
    const Oid twin = GetSysCacheOid3(PROCNAMEARGSNSP, Anum_pg_proc_oid, CStringGetDatum(name),
                                     PointerGetDatum(buildoidvector(types, count)),
                                     ObjectIdGetDatum(get_namespace_oid("coa_internal", false)));
    if (!OidIsValid(twin) || get_func_rettype(twin) != result) {
      elog(ERROR, "function coa_internal.%s does not match coa.%s", name, name);
    }
    auto* info = static_cast<FmgrInfo*>(MemoryContextAlloc(publicFunction->fn_mcxt, sizeof(FmgrInfo)));
    fmgr_info_cxt(twin, info, publicFunction->fn_mcxt);
    publicFunction->fn_extra = info;
  }
  return static_cast<FmgrInfo*>(publicFunction->fn_extra);
}

}  // namespace

// Like SECURITY DEFINER, except that the callee can ask who called.
COA_FUNCTION(coa_call_internal) {
  const RoleScope owner(RoleScope::As::Owner);
  return guarded([fcinfo] {
    FmgrInfo* publicFunction = fcinfo->flinfo;
    FmgrInfo* twin = internalTwin(publicFunction);
    for (int i = 0; twin->fn_strict && i < fcinfo->nargs; ++i) {
      if (PG_ARGISNULL(i)) {
        elog(ERROR, "a strict internal function cannot take null");
      }
    }
    fcinfo->flinfo = twin;
    const Datum result = FunctionCallInvoke(fcinfo);
    fcinfo->flinfo = publicFunction;
    return result;
  });
}

// The same for a function that may execute an action.
COA_FUNCTION(coa_call_acting) {
  rememberSearchPath();
  return coa_call_internalBody(fcinfo);
}

COA_FUNCTION(coa_caller) { return ObjectIdGetDatum(caller()); }

COA_FUNCTION(coa_value_as_caller) {
  const std::string query(requiredText(fcinfo, 0, "query"));
  std::vector<TextRow> rows;
  {
    const RoleScope asCaller(RoleScope::As::Caller);
    const SpiConnection connection;
    guarded([&] { SPI_execute(query.c_str(), true, 1); });
    rows = spiRowsAsText();
  }
  const std::optional<std::string> value = rows.empty() || rows[0].empty() ? std::nullopt : rows[0][0];
  return value ? textDatum(*value) : nullResult(fcinfo);
}

COA_FUNCTION(coa_nearest_names) {
  return textArrayDatum(text::nearestNames(optionalText(fcinfo, 0).value_or(""), textArray(fcinfo, 1)));
}

COA_FUNCTION(coa_invalidate) {
  if (!CALLED_AS_TRIGGER(fcinfo)) {
    throw base::Error(sqlstate::kFeatureNotSupported, "coa_internal.invalidate() can only run as a trigger");
  }
  guarded([fcinfo] { CacheInvalidateRelcache(reinterpret_cast<TriggerData*>(fcinfo->context)->tg_relation); });
  return PointerGetDatum(nullptr);
}

}  // namespace coa::pg
