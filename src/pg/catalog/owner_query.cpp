#include "pg/catalog/owner_query.h"

#include <unordered_map>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"

extern "C" {
#include <catalog/pg_type.h>
#include <executor/spi.h>
#include <utils/snapmgr.h>
}

namespace coa::pg {
namespace {

SPIPlanPtr savedPlanFor(const char* sql, std::size_t parameterCount) {
  static std::unordered_map<const char*, SPIPlanPtr> plans;
  SPIPlanPtr& plan = plans[sql];
  if (plan == nullptr) {
    std::vector<Oid> types(parameterCount, TEXTOID);
    plan = guarded([&] {
      SPIPlanPtr prepared = SPI_prepare(sql, static_cast<int>(types.size()), types.data());
      SPI_keepplan(prepared);
      return prepared;
    });
  }
  return plan;
}

std::vector<TextRow> runAsOwner(const char* sql, const std::vector<std::optional<std::string_view>>& arguments,
                                bool readOnly) {
  const RoleScope owner(RoleScope::As::Owner);
  const SpiConnection connection;
  std::vector<Datum> values;
  std::string nulls;
  for (const std::optional<std::string_view>& argument : arguments) {
    values.push_back(argument ? textDatum(*argument) : 0);
    nulls += argument ? ' ' : 'n';
  }
  SPIPlanPtr plan = savedPlanFor(sql, arguments.size());
  guarded([&] {
    SPI_execute_snapshot(plan, values.data(), nulls.c_str(), readOnly ? GetLatestSnapshot() : InvalidSnapshot,
                         InvalidSnapshot, readOnly, !readOnly, 0);
  });
  return spiRowsAsText();
}

}  // namespace

std::vector<TextRow> queryAsOwner(const char* sql, const std::vector<std::optional<std::string_view>>& arguments) {
  return runAsOwner(sql, arguments, true);
}

void writeAsOwner(const char* sql, const std::vector<std::optional<std::string_view>>& arguments) {
  runAsOwner(sql, arguments, false);
}

}  // namespace coa::pg
