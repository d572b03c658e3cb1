#pragma once

#include <cstdint>

namespace coa::pg {

// Makes the HTTP calls that the namespace's actions have committed, until none is left to try. For a worker, outside
// any transaction.
void emptyOutbox(std::int64_t namespaceId);

}  // namespace coa::pg
