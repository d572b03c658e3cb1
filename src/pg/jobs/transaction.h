#pragma once

#include <string>

#include "pg/bridge/spi.h"

namespace coa::pg {

// Calls one of coa's own functions in a transaction of its own, as an API call of the session's role would.
TextRow transact(const std::string& query);

}  // namespace coa::pg
