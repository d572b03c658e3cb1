// The part of coa.create_metric that SQL cannot do.

#include "metric/check.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/identity.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/version.h"
#include "pg/exec/caller_runner.h"

namespace coa::pg {
namespace {

std::optional<std::string> optionalString(FunctionCallInfo fcinfo, int index) {
  return std::optional<std::string>(optionalText(fcinfo, index));
}

metric::CheckedChange checkAsCaller(const metric::Definition& definition, const base::Version& version) {
  const RoleScope asCaller(RoleScope::As::Caller);
  LiveCatalog catalog(false);
  CallerRunner runner;
  return metric::checkDefinition(definition, version, catalog, runner);
}

}  // namespace

COA_FUNCTION(coa_checked_metric) {
  const metric::Definition definition{.name = std::string(requiredText(fcinfo, 0, "name")),
                                      .expression = std::string(requiredText(fcinfo, 1, "expression")),
                                      .timeColumn = optionalString(fcinfo, 2),
                                      .filter = optionalString(fcinfo, 3),
                                      .synonyms = textArray(fcinfo, 4),
                                      .description = optionalString(fcinfo, 5)};
  const auto version = openVersion(optionalText(fcinfo, 6), AccessLevel::Steward);
  const metric::CheckedChange change = checkAsCaller(definition, *version);
  for (const base::Error& warning : change.warnings) {
    report(WARNING, warning);
  }
  return jsonbDatum(metric::upsertsOf(change.definitions));
}

}  // namespace coa::pg
