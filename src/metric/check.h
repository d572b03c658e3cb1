#pragma once

#include <vector>

#include "base/error.h"
#include "base/sql_runner.h"
#include "base/version.h"
#include "metric/definition.h"
#include "schema/table.h"

namespace coa::metric {

struct CheckedChange {
  std::vector<Definition> definitions;  // The new one, then the formulas that it reaches. All are to be published.
  std::vector<base::Error> warnings;
};

// Checks a new or replaced metric, and every metric that is computed from it.
CheckedChange checkDefinition(const Definition& definition, const base::Version& version, schema::Catalog& catalog,
                              base::SqlRunner& runner);

}  // namespace coa::metric
