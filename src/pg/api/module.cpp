// What the server calls when it loads the library.

#include "base/cancellation.h"
#include "pg/act/roles.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/snapshot.h"
#include "pg/catalog/invalidation.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/rollups.h"
#include "pg/catalog/version.h"
#include "pg/exec/question_records.h"
#include "pg/exec/sparql_planner.h"
#include "pg/jobs/progress.h"
#include "pg/jobs/worker.h"

extern "C" {
#include <miscadmin.h>
#include <utils/guc.h>

PG_MODULE_MAGIC;
PGDLLEXPORT void _PG_init();  // NOLINT: the server's name
}

namespace coa::pg {
namespace {

void checkInterruptsAndStack() {
  if (INTERRUPTS_PENDING_CONDITION() || stack_is_too_deep()) {
    guarded([] {
      CHECK_FOR_INTERRUPTS();
      check_stack_depth();
    });
  }
}

}  // namespace
}  // namespace coa::pg

void _PG_init() {  // NOLINT: the server's name
  coa::base::setCheckpointHandler(coa::pg::checkInterruptsAndStack);
  coa::pg::registerInvalidationCallbacks();
  coa::pg::installSnapshotRenewal();
  coa::pg::defineNamespaceSetting();
  coa::pg::defineForeignKeySetting();
  coa::pg::defineSparqlSettings();
  coa::pg::defineRollupSetting();
  coa::pg::setUpQuestionLog();
  coa::pg::defineProgressSetting();
  coa::pg::defineSharedLoginSetting();
  coa::pg::resumeJobsAtStartIfPreloaded();
  MarkGUCPrefixReserved("coa");
}
