#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pg/bridge/spi.h"

namespace coa::pg {

// Reads coa's private tables as their owner, once the caller has been checked. `sql` is a literal whose parameters
// are all text. Like the system catalogs, it sees the latest commit and not the transaction's snapshot: a cache
// filled from an old snapshot would never be invalidated.
std::vector<TextRow> queryAsOwner(const char* sql, const std::vector<std::optional<std::string_view>>& arguments);

// The same for a statement that writes. It sees what any statement of the transaction would.
void writeAsOwner(const char* sql, const std::vector<std::optional<std::string_view>>& arguments);

}  // namespace coa::pg
