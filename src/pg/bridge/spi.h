#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pg/bridge/server.h"

namespace coa::pg {

// An SPI connection. What is palloc'd while it is open is freed with it.
class SpiConnection {
 public:
  SpiConnection();
  SpiConnection(const SpiConnection&) = delete;
  SpiConnection& operator=(const SpiConnection&) = delete;
  ~SpiConnection();
};

using TextRow = std::vector<std::optional<std::string>>;

// The rows of the last SPI statement.
std::vector<TextRow> spiRowsAsText();

}  // namespace coa::pg
