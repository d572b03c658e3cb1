// coa.import_mapping. It starts as the caller, whose search_path resolves the document's table names.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"
#include "pg/guard/mapping_source.h"

extern "C" {
#include <miscadmin.h>
}

namespace coa::pg {

COA_FUNCTION(coa_import_mapping) {
  const std::string_view document = requiredText(fcinfo, 0, "document");
  guarded([] { PreventCommandIfReadOnly("coa.import_mapping()"); });
  const TextRow opened = queryAsOwner("SELECT * FROM coa_internal.begin_mapping_import($1::jsonb, $2)",
                                      {optionalJson(fcinfo, 1), optionalText(fcinfo, 2)})
                             .at(0);
  const std::string name = opened[0].value_or("");
  const mapping::ImportOptions options{opened[1].value_or("turtle"), opened[2].value_or(""), opened[3] == "t"};

  GuardedSource source;
  const mapping::MappingChange change =
      mapping::importMapping(document, options, *openVersion(name, AccessLevel::Steward), source);
  for (const base::Error& warning : change.warnings) {
    report(WARNING, warning);
  }
  const TextRow published = queryAsOwner(
                                "SELECT coa_internal.publish(id, 'import mapping', $2::jsonb, $3::jsonb)"
                                " FROM coa_internal.open_namespace($1, 'steward')",
                                {name, mapping::upsertsJson(change), mapping::removalsJson(change)})
                                .at(0);
  return Int64GetDatum(std::stoll(published[0].value_or("")));
}

}  // namespace coa::pg
