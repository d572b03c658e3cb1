// An entry of the audit is written at once, and joins its namespace's chain as its transaction commits. The chain's
// lock is then the last that the transaction takes, so it closes no cycle, and no one waits on an idle session for it.

#include <set>
#include <utility>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/spi.h"

extern "C" {
#include <access/xact.h>
#include <catalog/namespace.h>
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <miscadmin.h>
#include <storage/lock.h>
#include <utils/snapmgr.h>
}

namespace coa::pg {
namespace {

// Of a kind of advisory lock that SQL cannot take.
constexpr uint16 kChainLock = 25460;

// Namespace and entry. One that a savepoint has undone is simply not found.
std::set<std::pair<int64, int64>> unlinkedEntries;

constexpr const char* kLinkEntry =
    "INSERT INTO coa_internal.audit_links (namespace_id, position, entry_id, hash)"
    " SELECT e.namespace_id, coalesce(head.position, 0) + 1, e.id, coa_internal.audit_hash(head.hash, e)"
    " FROM coa_internal.audit_entries AS e LEFT JOIN LATERAL ("
    "  SELECT position, hash FROM coa_internal.audit_links WHERE namespace_id = e.namespace_id"
    "  ORDER BY position DESC LIMIT 1) AS head ON true WHERE e.id = $1";

void linkEntry(int64 namespaceId, int64 entry) {
  static SPIPlanPtr plan = nullptr;
  if (plan == nullptr) {
    Oid type = INT8OID;
    SPIPlanPtr prepared = SPI_prepare_cursor(kLinkEntry, 1, &type, CURSOR_OPT_GENERIC_PLAN);
    SPI_keepplan(prepared);
    plan = prepared;
  }
  LOCKTAG tag;
  SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, 0, static_cast<uint32>(namespaceId), kChainLock);
  LockAcquire(&tag, ExclusiveLock, false, false);
  // The transaction's own snapshot may be older than the head of the chain.
  Datum id = Int64GetDatum(entry);
  SPI_execute_snapshot(plan, &id, nullptr, GetLatestSnapshot(), InvalidSnapshot, false, true, 0);
}

void linkEntries() {
  guarded([] { PushActiveSnapshot(GetTransactionSnapshot()); });
  // The extension may be gone by now.
  if (OidIsValid(guarded([] { return get_namespace_oid("coa_internal", true); }))) {
    const RoleScope owner(RoleScope::As::Owner);
    const SpiConnection connection;
    for (const std::pair<int64, int64>& entry : unlinkedEntries) {
      guarded([&] { linkEntry(entry.first, entry.second); });
    }
  }
  guarded([] { PopActiveSnapshot(); });
}

void onTransactionEvent(XactEvent event, void* /*argument*/) {
  if (unlinkedEntries.empty()) {
    return;
  }
  if (event == XACT_EVENT_PRE_COMMIT) {
    atBoundary(linkEntries);
  } else if (event == XACT_EVENT_PRE_PREPARE) {
    ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
            errmsg("cannot PREPARE a transaction that has written to the audit of actions"));
  } else if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_ABORT) {
    unlinkedEntries.clear();
  }
}

}  // namespace

COA_FUNCTION(coa_link_at_commit) {
  static bool isRegistered = false;
  if (!isRegistered) {
    guarded([] { RegisterXactCallback(onTransactionEvent, nullptr); });
    isRegistered = true;
  }
  unlinkedEntries.emplace(PG_GETARG_INT64(0), PG_GETARG_INT64(1));
  return PG_GETARG_DATUM(1);
}

COA_FUNCTION(coa_awaits_link) {
  return BoolGetDatum(unlinkedEntries.contains({PG_GETARG_INT64(0), PG_GETARG_INT64(1)}));
}

}  // namespace coa::pg
