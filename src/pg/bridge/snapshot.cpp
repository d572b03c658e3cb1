#include "pg/bridge/snapshot.h"

#include <utility>

extern "C" {
#include <access/htup_details.h>
#include <access/xact.h>
#include <executor/executor.h>
#include <utils/snapmgr.h>
#include <utils/syscache.h>
}

namespace coa::pg {
namespace {

ExecutorStart_hook_type earlierStartHook = nullptr;
const void* renewable = nullptr;  // The copy that the innermost RenewableSnapshot pushed.

bool wasAlteredAfter(Snapshot snapshot, Oid table) {
  HeapTuple tuple = SearchSysCache1(RELOID, ObjectIdGetDatum(table));
  if (!HeapTupleIsValid(tuple)) {
    return false;
  }
  const TransactionId writer = HeapTupleHeaderGetXmin(tuple->t_data);
  ReleaseSysCache(tuple);
  return XidInMVCCSnapshot(writer, snapshot) && !TransactionIdIsCurrentTransactionId(writer);
}

bool isOutdated(const QueryDesc& query) {
  const List* tables = query.plannedstmt->relationOids;
  for (int i = 0; i < list_length(tables); ++i) {
    if (wasAlteredAfter(query.snapshot, list_nth_oid(tables, i))) {
      return true;
    }
  }
  return false;
}

// Only here are all the tables known and locked: those behind views, and partitions too.
void startWithCurrentTables(QueryDesc* query, int flags) {
  if (renewable != nullptr && query->snapshot == renewable && !IsolationUsesXactSnapshot() && !IsInParallelMode() &&
      isOutdated(*query)) {
    const CommandId command = query->snapshot->curcid;
    UnregisterSnapshot(query->snapshot);
    PopActiveSnapshot();
    PushCopiedSnapshot(GetTransactionSnapshot());
    GetActiveSnapshot()->curcid = command;
    query->snapshot = RegisterSnapshot(GetActiveSnapshot());
    renewable = query->snapshot;
  }
  (earlierStartHook != nullptr ? earlierStartHook : standard_ExecutorStart)(query, flags);
}

}  // namespace

RenewableSnapshot::RenewableSnapshot() : outer_(renewable) {
  renewable = guarded([] {
    PushCopiedSnapshot(GetActiveSnapshot());
    return GetActiveSnapshot();
  });
}

RenewableSnapshot::~RenewableSnapshot() {
  renewable = outer_;
  if (!ServerError::inFlight()) {
    PopActiveSnapshot();
  }
}

void installSnapshotRenewal() { earlierStartHook = std::exchange(ExecutorStart_hook, startWithCurrentTables); }

}  // namespace coa::pg
