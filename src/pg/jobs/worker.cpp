#include "pg/jobs/worker.h"

#include <csignal>
#include <cstring>
#include <string>

#include "pg/bridge/errors.h"
#include "pg/jobs/outbox.h"
#include "pg/jobs/transaction.h"

extern "C" {
#include <access/heapam.h>
#include <access/htup_details.h>
#include <access/tableam.h>
#include <access/xact.h>
#include <catalog/pg_database.h>
#include <commands/extension.h>
#include <miscadmin.h>
#include <pgstat.h>
#include <postmaster/bgworker.h>
#include <storage/lmgr.h>
#include <tcop/tcopprot.h>
#include <utils/guc.h>
#include <utils/memutils.h>
#include <utils/snapmgr.h>

PGDLLEXPORT void coa_job_worker(Datum argument);
PGDLLEXPORT void coa_outbox_worker(Datum argument);
PGDLLEXPORT void coa_job_resumer(Datum argument);
}

namespace coa::pg {
namespace {

struct Errand {
  std::int64_t namespaceId;
  Oid database;
  TransactionId after;
};

// Advisory locks of kinds that SQL cannot take. coa_internal.job_workers and resume_calls look for them in pg_locks.
enum class Seat : std::uint16_t { Running = 25455, Next = 25456, Sending = 25457, NextToSend = 25458 };

std::int64_t jobOfThisProcess = 0;

LOCKTAG tagOf(const Errand& errand, Seat seat) {
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, errand.database, 0, static_cast<uint32>(errand.namespaceId), static_cast<uint16>(seat));
  return tag;
}

// One worker of a namespace runs and one more may wait. That one reads the queue after any later worker has given up,
// so no job is missed.
bool takeTurn(const Errand& errand, Seat working, Seat waiting) {
  const LOCKTAG running = tagOf(errand, working);
  const LOCKTAG next = tagOf(errand, waiting);
  StartTransactionCommand();
  if (TransactionIdIsValid(errand.after)) {
    XactLockTableWait(errand.after, nullptr, nullptr, XLTW_None);
  }
  const bool isNext = LockAcquire(&next, ExclusiveLock, true, true) != LOCKACQUIRE_NOT_AVAIL;
  if (isNext) {
    LockAcquire(&running, ExclusiveLock, true, false);
    LockRelease(&next, ExclusiveLock, true);
  }
  CommitTransactionCommand();
  return isNext;
}

bool runNextJob(const Errand& errand) {
  const TextRow job = transact("SELECT * FROM coa_internal.claim_job(" + std::to_string(errand.namespaceId) + ")");
  if (!job[0]) {
    return false;
  }
  jobOfThisProcess = std::stoll(*job[0]);
  const auto role = static_cast<Oid>(std::stoul(*job[1]));
  const std::string name = "coa job " + *job[0];
  guarded([&] {
    SetSessionAuthorization(role, false);
    pgstat_report_appname(name.c_str());
  });
  while (transact("SELECT coa_internal.advance_job(" + *job[0] + ")")[0] == "t") {
  }
  return true;
}

// A step catches its own errors. A cancellation that falls between two steps must not strand the jobs that follow.
bool survivesNextJob(const Errand& errand) {
  try {
    return runNextJob(errand);
  } catch (const ServerError& error) {
    if (error.data()->sqlerrcode != ERRCODE_QUERY_CANCELED) {
      throw;
    }
  }
  guarded([] { AbortOutOfAnyTransaction(); });
  return true;
}

BackgroundWorker workerCalling(const char* function, const Errand& errand) {
  BackgroundWorker worker{};
  std::strcpy(worker.bgw_name, "coa job worker");
  std::strcpy(worker.bgw_type, "coa job worker");
  std::strcpy(worker.bgw_library_name, "coa");
  strlcpy(worker.bgw_function_name, function, sizeof worker.bgw_function_name);
  std::memcpy(worker.bgw_extra, &errand, sizeof errand);
  worker.bgw_flags = BGWORKER_SHMEM_ACCESS | BGWORKER_BACKEND_DATABASE_CONNECTION;
  worker.bgw_start_time = BgWorkerStart_RecoveryFinished;
  worker.bgw_restart_time = BGW_NEVER_RESTART;
  return worker;
}

// It connects as no one in particular and becomes each job's role in turn, so that a role needs no LOGIN.
Errand connectWorker() {
  Errand errand{};
  std::memcpy(&errand, MyBgworkerEntry->bgw_extra, sizeof errand);
  pqsignal(SIGTERM, die);
  BackgroundWorkerUnblockSignals();
  BackgroundWorkerInitializeConnectionByOid(errand.database, InvalidOid, 0);
  SetConfigOption("default_transaction_isolation", "read committed", PGC_SUSET, PGC_S_OVERRIDE);
  SetConfigOption("default_transaction_read_only", "off", PGC_SUSET, PGC_S_OVERRIDE);
  SetConfigOption("lock_timeout", "0", PGC_SUSET, PGC_S_OVERRIDE);
  return errand;
}

// One at a time, so that many databases need no more slots than one.
void visitEachDatabase() {
  StartTransactionCommand();
  GetTransactionSnapshot();
  Relation databases = table_open(DatabaseRelationId, AccessShareLock);
  TableScanDesc scan = table_beginscan_catalog(databases, 0, nullptr);
  List* wanted = NIL;
  while (HeapTuple tuple = heap_getnext(scan, ForwardScanDirection)) {
    if (const auto* database = reinterpret_cast<Form_pg_database>(GETSTRUCT(tuple));
        database->datallowconn && !database->datistemplate) {
      MemoryContext outer = MemoryContextSwitchTo(TopMemoryContext);
      wanted = lappend_oid(wanted, database->oid);
      MemoryContextSwitchTo(outer);
    }
  }
  table_endscan(scan);
  table_close(databases, AccessShareLock);
  CommitTransactionCommand();

  for (int i = 0; i < list_length(wanted); ++i) {
    BackgroundWorker worker = workerCalling("coa_job_resumer", {.database = list_nth_oid(wanted, i)});
    worker.bgw_notify_pid = MyProcPid;
    if (BackgroundWorkerHandle* handle = nullptr; RegisterDynamicBackgroundWorker(&worker, &handle)) {
      WaitForBackgroundWorkerShutdown(handle);
    }
  }
}

void resumeJobsOfDatabase() {
  const bool hasCoa = guarded([] {
    StartTransactionCommand();
    const Oid extension = get_extension_oid("coa", true);
    CommitTransactionCommand();
    return OidIsValid(extension);
  });
  if (hasCoa) {
    transact("SELECT coa_internal.resume_jobs(NULL), coa_internal.resume_calls()");
  }
}

}  // namespace

bool startWorker(Queue queue, std::int64_t namespaceId, TransactionId after) {
  BackgroundWorker worker =
      workerCalling(queue == Queue::Jobs ? "coa_job_worker" : "coa_outbox_worker", {namespaceId, MyDatabaseId, after});
  return !IsBinaryUpgrade && guarded([&] { return RegisterDynamicBackgroundWorker(&worker, nullptr); });
}

void resumeJobsAtStartIfPreloaded() {
  if (process_shared_preload_libraries_in_progress && !IsBinaryUpgrade) {
    BackgroundWorker worker = workerCalling("coa_job_resumer", {});
    RegisterBackgroundWorker(&worker);
  }
}

std::int64_t currentJob() { return jobOfThisProcess; }

}  // namespace coa::pg

void coa_job_worker(Datum /*argument*/) {
  const coa::pg::Errand errand = coa::pg::connectWorker();
  if (coa::pg::takeTurn(errand, coa::pg::Seat::Running, coa::pg::Seat::Next)) {
    coa::pg::atBoundary([&] {
      while (coa::pg::survivesNextJob(errand)) {
      }
    });
  }
}

void coa_outbox_worker(Datum /*argument*/) {
  const coa::pg::Errand errand = coa::pg::connectWorker();
  if (coa::pg::takeTurn(errand, coa::pg::Seat::Sending, coa::pg::Seat::NextToSend)) {
    coa::pg::atBoundary([&] { coa::pg::emptyOutbox(errand.namespaceId); });
  }
}

// The first has no database, and starts one more for each.
void coa_job_resumer(Datum /*argument*/) {
  if (OidIsValid(coa::pg::connectWorker().database)) {
    coa::pg::atBoundary(coa::pg::resumeJobsOfDatabase);
  } else {
    coa::pg::visitEachDatabase();
  }
}
