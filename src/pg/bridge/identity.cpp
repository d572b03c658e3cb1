#include "pg/bridge/identity.h"

#include "pg/bridge/errors.h"

extern "C" {
#include <access/htup_details.h>
#include <catalog/pg_namespace.h>
#include <miscadmin.h>
#include <utils/guc.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

// Set only while acting as the owner.
Oid rememberedCaller = InvalidOid;

Oid extensionOwner() {
  HeapTuple tuple = SearchSysCache1(NAMESPACENAME, CStringGetDatum("coa_internal"));
  if (!HeapTupleIsValid(tuple)) {
    ereport(ERROR, errcode(ERRCODE_UNDEFINED_SCHEMA), errmsg("schema \"coa_internal\" does not exist"));
  }
  const Oid owner = reinterpret_cast<Form_pg_namespace>(GETSTRUCT(tuple))->nspowner;
  ReleaseSysCache(tuple);
  return owner;
}

}  // namespace

Oid caller() { return OidIsValid(rememberedCaller) ? rememberedCaller : GetUserId(); }

RoleScope::RoleScope(As role) : outerCaller_(rememberedCaller) {
  const Oid callingRole = caller();
  GetUserIdAndSecContext(&outerUser_, &outerSecurity_);
  guarded([&] {
    settingsLevel_ = NewGUCNestLevel();
    if (role == As::Caller) {
      SetUserIdAndSecContext(callingRole,
                             outerSecurity_ | SECURITY_LOCAL_USERID_CHANGE | SECURITY_RESTRICTED_OPERATION);
      return;
    }
    SetUserIdAndSecContext(extensionOwner(), outerSecurity_ | SECURITY_LOCAL_USERID_CHANGE);
    set_config_option("search_path", "pg_catalog, pg_temp", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0,
                      false);
  });
  rememberedCaller = role == As::Owner ? callingRole : InvalidOid;
}

RoleScope::~RoleScope() {
  rememberedCaller = outerCaller_;
  if (!ServerError::inFlight()) {
    AtEOXact_GUC(false, settingsLevel_);
    SetUserIdAndSecContext(outerUser_, outerSecurity_);
  }
}

}  // namespace coa::pg
