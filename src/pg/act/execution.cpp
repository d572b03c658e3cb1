// What executing a run needs from C: the executor's rights, the time box, the locks and the latest snapshot.

#include "pg/act/execution.h"

#include <set>

#include "act/limits.h"
#include "pg/act/roles.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/spi.h"
#include "pg/catalog/owner_query.h"
#include "pg/exec/deadline.h"

extern "C" {
#include <access/xact.h>
#include <catalog/namespace.h>
#include <common/hashfn.h>
#include <executor/spi.h>
#include <miscadmin.h>
#include <storage/lock.h>
#include <utils/timestamp.h>
}

namespace coa::pg {
namespace {

// Of a kind of advisory lock that SQL cannot take.
constexpr uint16 kTargetLock = 25459;

int actionDepth = 0;
std::string callersSearchPath;

class InsideAction {
 public:
  InsideAction() { ++actionDepth; }
  InsideAction(const InsideAction&) = delete;
  InsideAction& operator=(const InsideAction&) = delete;
  ~InsideAction() { --actionDepth; }
};

// Unlike a cancellation, its error is one that PL/pgSQL's OTHERS catches.
void withinTimeBox(TimestampTz end, const std::function<void()>& work) {
  constexpr const char* kMessage = "the run outlasted its time box";
  constexpr int kMicroseconds = 1000;
  const auto left = [end] { return static_cast<int>((end - GetCurrentTimestamp()) / kMicroseconds); };
  bool timedOut = false;
  try {
    if (left() > 0) {
      runWithDeadline(left(), work, &timedOut);
    }
  } catch (const ServerError& error) {
    if (timedOut) {
      error.data()->sqlerrcode = ERRCODE_OPERATOR_INTERVENTION;
      error.data()->message = guarded([] { return pstrdup(kMessage); });
    }
    throw;
  }
  // Also when the function has caught the cancellation.
  if (left() <= 0) {
    throw base::Error("57000", kMessage);
  }
}

std::vector<TextRow> executeStatement(const char* sql) {
  const SpiConnection connection;
  guarded([sql] { SPI_execute(sql, false, 0); });
  return spiRowsAsText();
}

}  // namespace

void rememberSearchPath() { callersSearchPath = namespace_search_path; }

// (role, search_path, statement, end of the time box)
COA_FUNCTION(coa_execute_as) {
  if (actionDepth >= limits::kActionNesting) {
    throw base::Error(sqlstate::kStatementTooComplex,
                      "actions set off one another more than " + std::to_string(limits::kActionNesting) + " deep");
  }
  const InsideAction inside;
  const std::string sql(textOf(PG_GETARG_DATUM(2)));
  // The session's temporary schema is open to both the executor and the session's user, so either could plant there
  // what the other would run.
  constexpr int kUsedTemporary = XACT_FLAGS_ACCESSEDTEMPNAMESPACE;
  const int earlier = MyXactFlags & kUsedTemporary;
  MyXactFlags &= ~kUsedTemporary;
  std::vector<TextRow> rows;
  try {
    runAsRole(PG_GETARG_OID(0), std::string(textOf(PG_GETARG_DATUM(1))),
              [&] { withinTimeBox(PG_GETARG_TIMESTAMPTZ(3), [&] { rows = executeStatement(sql.c_str()); }); });
  } catch (...) {
    MyXactFlags |= earlier;
    throw;
  }
  if ((MyXactFlags & kUsedTemporary) != 0) {
    throw base::Error(sqlstate::kInsufficientPrivilege, "an action cannot use temporary objects");
  }
  MyXactFlags |= earlier;
  const std::optional<std::string> value = rows.empty() || rows[0].empty() ? std::nullopt : rows[0][0];
  return value ? textDatum(*value) : nullResult(fcinfo);
}

// A deferred trigger runs as whoever is current when it fires. So those that the session has queued fire now, as the
// role that would commit, and those of the action will fire at once, as the executor.
COA_FUNCTION(coa_settle_deferred_triggers) {
  if (actionDepth == 0) {
    runAsRole(GetOuterUserId(), std::string(callersSearchPath),
              [] { executeStatement("SET CONSTRAINTS ALL IMMEDIATE"); });
  }
  return 0;
}

// In one order for everyone, until the transaction ends.
COA_FUNCTION(coa_lock_targets) {
  std::set<uint64> hashes;
  for (const std::string& target : textArray(fcinfo, 0)) {
    hashes.insert(
        hash_bytes_extended(reinterpret_cast<const unsigned char*>(target.data()), static_cast<int>(target.size()), 0));
  }
  withinTimeBox(PG_GETARG_TIMESTAMPTZ(1), [&] {
    for (const uint64 hash : hashes) {
      LOCKTAG tag;
      SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, static_cast<uint32>(hash >> 32U), static_cast<uint32>(hash), kTargetLock);
      guarded([&] { LockAcquire(&tag, ExclusiveLock, false, false); });
    }
  });
  return 0;
}

// At any isolation level it sees what the last holder of the locks has committed.
COA_FUNCTION(coa_latest_snapshot) {
  const std::vector<TextRow> rows = queryAsOwner("SELECT coa_internal.execution_snapshot($1::bigint, $2)",
                                                 {std::to_string(PG_GETARG_INT64(0)), optionalText(fcinfo, 1)});
  return jsonbDatum(rows.at(0).at(0).value_or("null"));
}

COA_FUNCTION(coa_is_busy_now) {
  const std::vector<TextRow> rows = queryAsOwner(
      "SELECT id FROM coa_internal.action_runs AS r WHERE id = $1::bigint AND "
      "coa_internal.shares_target_with_unfinished(r)",
      {std::to_string(PG_GETARG_INT64(0))});
  return BoolGetDatum(!rows.empty());
}

}  // namespace coa::pg
