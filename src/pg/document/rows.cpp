#include "pg/document/rows.h"

#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/snapshot.h"
#include "pg/bridge/spi.h"
#include "pg/exec/receivers.h"
#include "pg/exec/result_rows.h"

extern "C" {
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <nodes/params.h>
}

namespace coa::pg {

void forEachQueriedRow(const std::string& sql, const std::vector<std::string>& parameters,
                       const std::function<void(const QueriedRow&)>& consume) {
  const SpiConnection connection;
  const RowCallback callback = [&](const Datum* values, const bool* nulls) { consume({values, nulls}); };
  SPIExecuteOptions options{.read_only = true, .dest = callbackReceiver(callback)};
  options.params = guarded([&] { return makeParamList(static_cast<int>(parameters.size())); });
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    options.params->params[i] = {
        .value = textDatum(parameters[i]), .isnull = false, .pflags = PARAM_FLAG_CONST, .ptype = TEXTOID};
  }
  guardedQuery([&] { SPI_execute_extended(sql.c_str(), &options); });
}

// The query gives two columns of text.
COA_FUNCTION(coa_pairs_as_caller) {
  const std::string query(requiredText(fcinfo, 0, "query"));
  ResultRows rows(fcinfo);
  const RoleScope asCaller(RoleScope::As::Caller);
  forEachQueriedRow(query, {}, [&](const QueriedRow& row) {
    rows.add([&] { return std::array{textDatum(row.text(0)), textDatum(row.text(1))}; });
  });
  return 0;
}

}  // namespace coa::pg
