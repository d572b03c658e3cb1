#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "metric/library.h"
#include "metric/query.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/rollups.h"

// What compiling a metric needs from this backend.
namespace coa::pg {

// Kept for as long as the version is open. The caller must hold the version while it uses the result.
metric::Library& libraryOf(const std::shared_ptr<const base::Version>& version);

// Also reads a whole SELECT as a table, through the SQL guard, and knows the rollups.
class GuardedCatalog final : public LiveCatalog, public LiveRollups {
 public:
  using LiveCatalog::LiveCatalog;

  schema::TablePtr query(const std::string& sql, const schema::ExposedColumns& exposed) override;

 private:
  std::map<std::string, schema::TablePtr> queries_;
};

// As metric::readOptions, with the time zone and "now" checked by the server.
void readMetricOptions(std::optional<std::string_view> json, metric::Query& query);

}  // namespace coa::pg
