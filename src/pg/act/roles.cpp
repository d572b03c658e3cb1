// Who is at the other end of the session, and acting as someone else.

#include "pg/act/roles.h"

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"

extern "C" {
#include <miscadmin.h>
#include <utils/guc.h>
#include <utils/rls.h>
}

namespace coa::pg {
namespace {

bool sharedLogin = false;

std::string nameOfRole(Oid role) {
  const char* name = guarded([role] { return GetUserNameFromId(role, true); });
  return name != nullptr ? name : "";
}

}  // namespace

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

COA_FUNCTION(coa_login_role) { return textDatum(nameOfRole(GetAuthenticatedUserId())); }

COA_FUNCTION(coa_policies_apply) {
  return BoolGetDatum(guarded([fcinfo] { return check_enable_rls(PG_GETARG_OID(0), PG_GETARG_OID(1), true); }) ==
                      RLS_ENABLED);
}

}  // namespace coa::pg
