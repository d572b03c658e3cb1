// What the SQL of jobs needs from C.

#include <tuple>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/jobs/progress.h"
#include "pg/jobs/worker.h"

extern "C" {
#include <access/xact.h>
}

namespace coa::pg {
namespace {

// For a call with the arguments (namespace_id, after_commit).
bool startWorkerOnce(Queue queue, FunctionCallInfo fcinfo) {
  static std::tuple<Queue, std::int64_t, TransactionId> lastStarted;
  const TransactionId after = PG_GETARG_BOOL(1) ? GetTopTransactionIdIfAny() : InvalidTransactionId;
  const std::tuple wanted(queue, static_cast<std::int64_t>(PG_GETARG_INT64(0)), after);
  // One worker serves all that a transaction submits.
  if (!TransactionIdIsValid(after) || wanted != lastStarted) {
    if (!startWorker(queue, PG_GETARG_INT64(0), after)) {
      return false;
    }
    lastStarted = wanted;
  }
  return true;
}

}  // namespace

COA_FUNCTION(coa_start_worker) { return BoolGetDatum(startWorkerOnce(Queue::Jobs, fcinfo)); }

COA_FUNCTION(coa_start_sender) { return BoolGetDatum(startWorkerOnce(Queue::Outbox, fcinfo)); }

COA_FUNCTION(coa_report_progress) {
  reportProgress(textOf(PG_GETARG_DATUM(0)), PG_GETARG_INT64(1), PG_GETARG_INT64(2));
  return 0;
}

}  // namespace coa::pg
