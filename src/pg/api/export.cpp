// The published version as Turtle.

#include "mapping/export.h"

#include "ontology/export.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/catalog/version.h"

namespace coa::pg {
namespace {

std::shared_ptr<const base::Version> versionToExport(FunctionCallInfo fcinfo) {
  std::shared_ptr<const base::Version> version = openVersion(optionalText(fcinfo, 1), AccessLevel::Reader);
  checkOptions(fcinfo, 0, {});
  if (version->info().number == 0) {
    throw base::Error(sqlstate::kObjectNotInPrerequisiteState,
                      "namespace \"" + version->info().namespaceName + "\" has no published version")
        .withHint("Call coa.accept(coa.induce()), or coa.quickstart(schema).");
  }
  return version;
}

}  // namespace

COA_FUNCTION(coa_export_ontology) { return textDatum(ontology::exportTurtle(*versionToExport(fcinfo))); }

COA_FUNCTION(coa_export_mapping) { return textDatum(mapping::exportTurtle(*versionToExport(fcinfo))); }

}  // namespace coa::pg
