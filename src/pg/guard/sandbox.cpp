#include "base/limits.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/guard/guard.h"

extern "C" {
#include <access/xact.h>
#include <utils/guc.h>
#include <utils/memutils.h>
#include <utils/resowner.h>
}

namespace coa::pg {
namespace {

void restrictSettings() {
  XactReadOnly = true;  // The rollback puts it back.
  // The JIT cannot be cancelled, so a long query would outlast any timer.
  setInSandbox("jit", "off");
  // The allowlist holds functions by their printed names.
  setInSandbox("quote_all_identifiers", "off");
  if (temp_file_limit < 0 || temp_file_limit > limits::kGuardedTempKilobytes) {
    setInSandbox("temp_file_limit", std::to_string(limits::kGuardedTempKilobytes).c_str());
  }
}

}  // namespace

void setInSandbox(const char* setting, const char* value) {
  guarded([=] { set_config_option(setting, value, PGC_SUSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, 0, false); });
}

void inSandbox(const std::function<void()>& work) {
  MemoryContext outerMemory = CurrentMemoryContext;
  ResourceOwner outerOwner = CurrentResourceOwner;
  MemoryContext memory =
      guarded([=] { return AllocSetContextCreate(outerMemory, "coa guard", ALLOCSET_DEFAULT_SIZES); });
  const auto rollBack = [=] {
    guarded([] { RollbackAndReleaseCurrentSubTransaction(); });
    MemoryContextSwitchTo(outerMemory);
    CurrentResourceOwner = outerOwner;
  };
  guarded([] { BeginInternalSubTransaction(nullptr); });
  MemoryContextSwitchTo(memory);
  try {
    const RoleScope restricted(RoleScope::As::Caller);
    restrictSettings();
    work();
  } catch (const ServerError& error) {
    // The error may lie in memory that the rollback frees.
    MemoryContextSwitchTo(outerMemory);
    try {
      guarded([&] { ReThrowError(error.data()); });
    } catch (const ServerError&) {
      rollBack();
      throw;
    }
  } catch (...) {
    rollBack();
    throw;
  }
  rollBack();
  MemoryContextDelete(memory);
}

}  // namespace coa::pg
