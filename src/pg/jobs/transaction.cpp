#include "pg/jobs/transaction.h"

#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"

extern "C" {
#include <access/xact.h>
#include <executor/spi.h>
#include <pgstat.h>
#include <utils/snapmgr.h>
}

namespace coa::pg {

TextRow transact(const std::string& query) {
  guarded([&] {
    SetCurrentStatementStartTimestamp();
    StartTransactionCommand();
    PushActiveSnapshot(GetTransactionSnapshot());
    pgstat_report_activity(STATE_RUNNING, query.c_str());
  });
  TextRow row;
  {
    const RoleScope owner(RoleScope::As::Owner);
    const SpiConnection connection;
    guarded([&] { SPI_execute(query.c_str(), false, 1); });
    row = spiRowsAsText().at(0);
  }
  guarded([] {
    PopActiveSnapshot();
    CommitTransactionCommand();
    pgstat_report_stat(false);
  });
  return row;
}

}  // namespace coa::pg
