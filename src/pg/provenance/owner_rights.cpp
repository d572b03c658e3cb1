#include "pg/provenance/owner_rights.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"
#include "pg/guard/guard.h"

extern "C" {
#include <access/htup_details.h>
#include <access/transam.h>
#include <catalog/dependency.h>
#include <catalog/namespace.h>
#include <catalog/pg_language.h>
#include <catalog/pg_proc.h>
#include <miscadmin.h>
#include <utils/guc_tables.h>
#include <utils/lsyscache.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

std::span<config_generic*> allSettings() {
#if PG_VERSION_NUM >= 160000
  int count = 0;
  config_generic** settings = guarded([&] { return get_guc_variables(&count); });
#else
  const int count = GetNumConfigOptions();
  config_generic** settings = get_guc_variables();
#endif
  return {settings, static_cast<std::size_t>(count)};
}

template <class Typed>
auto bootValueAs(const config_generic& setting) {
  return reinterpret_cast<const Typed&>(setting).boot_val;
}

std::string bootValueOf(config_generic& setting) {
  switch (setting.vartype) {
    case PGC_BOOL:
      return bootValueAs<config_bool>(setting) ? "on" : "off";
    case PGC_INT:
      return std::to_string(bootValueAs<config_int>(setting));
    case PGC_REAL:
      return std::to_string(bootValueAs<config_real>(setting));
    case PGC_ENUM:
      return guarded([&] {
        return config_enum_lookup_by_value(reinterpret_cast<config_enum*>(&setting), bootValueAs<config_enum>(setting));
      });
    default:
      const char* text = bootValueAs<config_string>(setting);
      return text != nullptr ? text : "";
  }
}

constexpr std::array<std::pair<const char*, const char*>, 5> kFixedSettings = {{
    {"search_path", "pg_catalog, pg_temp"},
    {"client_min_messages", "error"},
    {"row_security", "on"},
    {"TimeZone", "UTC"},
    {"timezone_abbreviations", "Default"},
}};

bool isCallersChoice(const config_generic& setting) {
  // The first three only cut work short, and the others cannot change here.
  constexpr auto kLeftAlone = std::to_array<std::string_view>(
      {"statement_timeout", "lock_timeout", "transaction_timeout", "client_encoding", "temp_buffers"});
  const std::string_view name = setting.name;
  return setting.context == PGC_USERSET && setting.source >= PGC_S_USER && (setting.flags & GUC_NO_RESET_ALL) == 0 &&
         std::ranges::find(kLeftAlone, name) == kLeftAlone.end() &&
         std::ranges::none_of(kFixedSettings, [&](const auto& fixed) { return name == fixed.first; });
}

// A row policy may read any setting. RESET is not enough, since it goes back to what the connection string or the
// caller's own ALTER ROLE chose.
void forgetCallersSettings() {
  std::vector<std::pair<std::string, std::optional<std::string>>> changes;
  for (config_generic* setting : allSettings()) {
    if (isCallersChoice(*setting)) {
      changes.emplace_back(setting->name,
                           setting->reset_source < PGC_S_USER ? std::nullopt : std::optional(bootValueOf(*setting)));
    }
  }
  for (const auto& [name, value] : changes) {
    setInSandbox(name.c_str(), value ? value->c_str() : nullptr);
  }
  for (const auto& [name, value] : kFixedSettings) {
    setInSandbox(name, value);
  }
}

bool hasTemporaryNames() {
  Oid temporary = InvalidOid;
  Oid toast = InvalidOid;
  GetTempNamespaceState(&temporary, &toast);
  return OidIsValid(temporary) &&
         !queryAsOwner(
              "SELECT FROM pg_depend WHERE refclassid = 'pg_namespace'::regclass AND refobjid = pg_my_temp_schema()"
              " AND classid IN ('pg_class'::regclass, 'pg_type'::regclass) LIMIT 1",
              {})
              .empty();
}

// Whether its body is text in which a name could come to mean a temporary table, view or type.
bool mayNameTemporaries(Oid function) {
  HeapTuple tuple = function < FirstNormalObjectId ? nullptr : SearchSysCache1(PROCOID, ObjectIdGetDatum(function));
  if (!HeapTupleIsValid(tuple)) {
    return false;
  }
  const auto* form = reinterpret_cast<Form_pg_proc>(GETSTRUCT(tuple));
  const bool compiled = form->prolang == INTERNALlanguageId || form->prolang == ClanguageId;
  const Oid schema = form->pronamespace;
  ReleaseSysCache(tuple);
  return !compiled && schema != get_namespace_oid("coa_internal", false) &&
         schema != get_namespace_oid("coa_runtime", false);
}

bool refusesTextFunctions = false;
needs_fmgr_hook_type nextNeedsHook = nullptr;
fmgr_hook_type nextCallHook = nullptr;

void checkFunction(Oid function) {
  if (refusesTextFunctions && mayNameTemporaries(function)) {
    ereport(ERROR, errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
            errmsg("this template cannot run in a session that has temporary tables, views or types"),
            errhint("Run DISCARD TEMP first."), err_generic_string(PG_DIAG_CONSTRAINT_NAME, kNoTemporaries));
  }
}

// The server asks this before it first calls or inlines a plain function that is not built in.
bool checkPlainFunction(Oid function) {
  checkFunction(function);
  return nextNeedsHook != nullptr && nextNeedsHook(function);
}

// And this around each call of one that is SECURITY DEFINER or has settings.
void checkWrappedFunction(FmgrHookEventType event, FmgrInfo* function, Datum* state) {
  if (event == FHET_START) {
    checkFunction(function->fn_oid);
  }
  if (nextCallHook != nullptr) {
    nextCallHook(event, function, state);
  }
}

// No search_path can leave out the temporary schema, so a function that a policy or view calls could be led to the
// caller's view, and through it to the caller's code.
class TemporariesGuard {
 public:
  TemporariesGuard() : outer_(std::exchange(refusesTextFunctions, hasTemporaryNames())) {
    static bool hooked = false;
    if (refusesTextFunctions && !std::exchange(hooked, true)) {
      nextNeedsHook = std::exchange(needs_fmgr_hook, checkPlainFunction);
      nextCallHook = std::exchange(fmgr_hook, checkWrappedFunction);
    }
  }
  TemporariesGuard(const TemporariesGuard&) = delete;
  TemporariesGuard& operator=(const TemporariesGuard&) = delete;
  ~TemporariesGuard() { refusesTextFunctions = outer_; }

 private:
  bool outer_;
};

}  // namespace

void withRightsOf(Oid role, const std::function<void()>& work) {
  inSandbox([&] {
    forgetCallersSettings();
    const TemporariesGuard guard;
    // The sandbox has made the operation a restricted one, and puts the caller back.
    Oid user = InvalidOid;
    int security = 0;
    GetUserIdAndSecContext(&user, &security);
    SetUserIdAndSecContext(role, security);
    work();
  });
}

}  // namespace coa::pg
