// Who is at the other end of the session, and acting as someone else.

#include "pg/act/roles.h"

#include <algorithm>
#include <cstring>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"

extern "C" {
#include <access/htup_details.h>
#include <access/table.h>
#include <catalog/pg_namespace.h>
#include <miscadmin.h>
#include <postmaster/bgworker.h>
#include <rewrite/rowsecurity.h>
#include <utils/acl.h>
#include <utils/builtins.h>
#include <utils/guc.h>
#include <utils/rel.h>
#include <utils/rls.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

bool sharedLogin = false;

std::string nameOfRole(Oid role) {
  const char* name = guarded([role] { return GetUserNameFromId(role, true); });
  return name != nullptr ? name : "";
}

// Such a process keeps nothing of the session that gave it its work, in which someone may have changed roles.
bool isErrand() {
  return MyBackendType == B_AUTOVAC_WORKER ||
         (MyBgworkerEntry != nullptr && std::strcmp(MyBgworkerEntry->bgw_library_name, "coa") == 0);
}

bool governsReading(const RowSecurityPolicy& policy, Oid role) {
  const auto* roles = reinterpret_cast<const Oid*>(ARR_DATA_PTR(policy.roles));
  return (policy.polcmd == '*' || policy.polcmd == ACL_SELECT_CHR) && policy.qual != nullptr &&
         std::any_of(roles, roles + ARR_DIMS(policy.roles)[0],
                     [role](Oid named) { return named == ACL_ID_PUBLIC || has_privs_of_role(role, named); });
}

bool showsEveryRow(const List* policies, Oid role) {
  bool isOpen = false;
  for (int i = 0; i < list_length(policies); ++i) {
    const auto* policy = static_cast<const RowSecurityPolicy*>(list_nth(policies, i));
    if (!governsReading(*policy, role)) {
      continue;
    }
    const auto* constant = IsA(policy->qual, Const) ? reinterpret_cast<const Const*>(policy->qual) : nullptr;
    const bool isTrue = constant != nullptr && !constant->constisnull && DatumGetBool(constant->constvalue);
    if (!policy->permissive && !isTrue) {
      return false;
    }
    isOpen |= policy->permissive && isTrue;
  }
  return isOpen;
}

bool othersMayCreateIn(HeapTuple schema, Oid executor) {
  const Oid owner = reinterpret_cast<Form_pg_namespace>(GETSTRUCT(schema))->nspowner;
  bool isDefault = false;
  const Datum granted = SysCacheGetAttr(NAMESPACENAME, schema, Anum_pg_namespace_nspacl, &isDefault);
  if (isDefault) {
    return false;
  }
  const Acl* acl = DatumGetAclP(granted);
  return std::any_of(ACL_DAT(acl), ACL_DAT(acl) + ACL_NUM(acl), [=](const AclItem& item) {
    return (item.ai_privs & ACL_CREATE) != 0 && item.ai_grantee != owner && item.ai_grantee != executor;
  });
}

bool isTrustedSchema(const char* name, Oid executor, Oid proposer) {
  HeapTuple schema = SearchSysCache1(NAMESPACENAME, CStringGetDatum(name));
  if (!HeapTupleIsValid(schema)) {
    return false;
  }
  const Oid id = reinterpret_cast<Form_pg_namespace>(GETSTRUCT(schema))->oid;
  const bool isShared = othersMayCreateIn(schema, executor);
  ReleaseSysCache(schema);
  return !isShared && (is_member_of_role(proposer, executor) ||
                       !DatumGetBool(DirectFunctionCall3(has_schema_privilege_id_id, ObjectIdGetDatum(proposer),
                                                         ObjectIdGetDatum(id), CStringGetTextDatum("CREATE"))));
}

}  // namespace

bool mayHideRows(Oid table, Oid role) {
  return guarded([=] {
    if (check_enable_rls(table, role, true) != RLS_ENABLED) {
      return false;
    }
    Relation relation = try_table_open(table, AccessShareLock);
    if (relation == nullptr) {
      return true;
    }
    const bool isOpen = relation->rd_rsdesc != nullptr && showsEveryRow(relation->rd_rsdesc->policies, role);
    table_close(relation, AccessShareLock);
    return !isOpen;
  });
}

void runAsRole(Oid role, const std::string& searchPath, const std::function<void()>& work) {
  const RoleScope restricted(RoleScope::As::Caller);
  guarded([&] {
    Oid user = InvalidOid;
    int restrictions = 0;
    GetUserIdAndSecContext(&user, &restrictions);
    SetUserIdAndSecContext(role, restrictions);
    set_config_option("search_path", searchPath.c_str(), PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false);
  });
  work();
}

void defineSharedLoginSetting() {
  DefineCustomBoolVariable("coa.shared_login", "Says that this login serves many people, each after SET ROLE.",
                           "Its sessions then count as their current role alone, for who may approve an action.",
                           &sharedLogin, false, PGC_SUSET, 0, nullptr, nullptr, nullptr);
}

COA_FUNCTION(coa_session_roles) {
  if (isErrand()) {
    throw base::Error(sqlstate::kInsufficientPrivilege, "a background job cannot propose or review an action");
  }
  std::vector<std::string> names = {nameOfRole(caller())};
  const Oid outer = GetOuterUserId();
  if (outer != caller()) {
    names.push_back(nameOfRole(outer));
  }
  if (const Oid session = GetSessionUserId(); !sharedLogin && session != outer && session != caller()) {
    names.push_back(nameOfRole(session));
  }
  return textArrayDatum(names);
}

// (schemas, executor, proposer)
COA_FUNCTION(coa_trusted_path) {
  std::string path = "pg_catalog, ";
  for (const std::string& schema : textArray(fcinfo, 0)) {
    if (guarded([&] { return isTrustedSchema(schema.c_str(), PG_GETARG_OID(1), PG_GETARG_OID(2)); })) {
      path.append(guarded([&] { return quote_identifier(schema.c_str()); })).append(", ");
    }
  }
  return textDatum(path + "pg_temp");
}

COA_FUNCTION(coa_login_role) { return textDatum(nameOfRole(GetAuthenticatedUserId())); }

COA_FUNCTION(coa_may_hide_rows) { return BoolGetDatum(mayHideRows(PG_GETARG_OID(0), PG_GETARG_OID(1))); }

// True in an action's function, and in a policy, view or trigger that coa or the server runs on someone's behalf.
COA_FUNCTION(coa_runs_for_another) { return BoolGetDatum(InSecurityRestrictedOperation() || isErrand()); }

}  // namespace coa::pg
