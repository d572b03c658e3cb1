#pragma once

#include <string>
#include <string_view>

#include "base/version.h"
#include "schema/table.h"

namespace coa::metric::interchange {

// coa.export_metrics, with its options as JSON: the tables, joins and metrics of a version as one OSI model.
std::string exportMetrics(const base::Version& version, schema::Catalog& catalog, std::string_view options);

}  // namespace coa::metric::interchange
