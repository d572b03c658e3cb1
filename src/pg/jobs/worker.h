#pragma once

#include <cstdint>

#include "pg/bridge/server.h"

namespace coa::pg {

enum class Queue : std::uint8_t { Jobs, Outbox };

// Starts a process that works through a queue of the namespace, once the transaction `after`, if valid, has ended.
// False if the server has no slot for it.
bool startWorker(Queue queue, std::int64_t namespaceId, TransactionId after);

// For _PG_init. Without shared_preload_libraries, jobs resume when a steward next looks at them.
void resumeJobsAtStartIfPreloaded();

// The job that this process runs, or 0.
std::int64_t currentJob();

}  // namespace coa::pg
