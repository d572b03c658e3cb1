#include "pg/bridge/spi.h"

#include "base/cancellation.h"
#include "pg/bridge/errors.h"

extern "C" {
#include <executor/spi.h>
}

namespace coa::pg {

SpiConnection::SpiConnection() {
  guarded([] { SPI_connect(); });
}

SpiConnection::~SpiConnection() {
  if (!ServerError::inFlight()) {
    SPI_finish();
  }
}

std::vector<TextRow> spiRowsAsText() {
  const SPITupleTable* table = SPI_tuptable;
  std::vector<TextRow> rows(table != nullptr ? table->numvals : 0);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    base::checkpoint();
    for (int column = 1; column <= table->tupdesc->natts; ++column) {
      const char* value = guarded([&] { return SPI_getvalue(table->vals[row], table->tupdesc, column); });
      rows[row].push_back(value != nullptr ? std::optional<std::string>(value) : std::nullopt);
    }
  }
  return rows;
}

}  // namespace coa::pg
