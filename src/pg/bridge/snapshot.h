#pragma once

#include "pg/bridge/errors.h"

// TRUNCATE and a rewriting ALTER TABLE leave a table empty to older snapshots. Plain SQL takes its snapshot once it has
// its locks, but coa learns which tables it needs when the calling statement already has one. So under READ COMMITTED,
// a query gets a new snapshot if one of its tables was altered since.
namespace coa::pg {

class RenewableSnapshot {
 public:
  RenewableSnapshot();
  RenewableSnapshot(const RenewableSnapshot&) = delete;
  RenewableSnapshot& operator=(const RenewableSnapshot&) = delete;
  ~RenewableSnapshot();

 private:
  const void* outer_;
};

// As guarded(), for a body that runs one read-only query in the active snapshot.
template <class Body>
void guardedQuery(Body body) {
  const RenewableSnapshot snapshot;
  guarded(body);
}

void installSnapshotRenewal();

}  // namespace coa::pg
