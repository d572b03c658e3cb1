// What the SQL of jobs needs from C.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/jobs/progress.h"
#include "pg/jobs/worker.h"

extern "C" {
#include <access/xact.h>
}

namespace coa::pg {

COA_FUNCTION(coa_start_worker) {
  static std::pair<std::int64_t, TransactionId> lastStarted;
  const TransactionId after = PG_GETARG_BOOL(1) ? GetTopTransactionIdIfAny() : InvalidTransactionId;
  const std::pair wanted(static_cast<std::int64_t>(PG_GETARG_INT64(0)), after);
  // One worker serves all that a transaction submits.
  if (!TransactionIdIsValid(after) || wanted != lastStarted) {
    if (!startWorker(wanted.first, after)) {
      return BoolGetDatum(false);
    }
    lastStarted = wanted;
  }
  return BoolGetDatum(true);
}

COA_FUNCTION(coa_report_progress) {
  reportProgress(textOf(PG_GETARG_DATUM(0)), PG_GETARG_INT64(1), PG_GETARG_INT64(2));
  return 0;
}

}  // namespace coa::pg
