// The part of coa.import_ontology that the catalog's SQL leaves to C++.

#include "ontology/import.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

namespace coa::pg {

COA_FUNCTION(coa_read_ontology) {
  return jsonbDatum(ontology::toJson(
      ontology::readOntology(requiredText(fcinfo, 0, "document"), optionalText(fcinfo, 1).value_or("turtle"),
                             requiredText(fcinfo, 2, "base"), optionalText(fcinfo, 3).value_or(""))));
}

}  // namespace coa::pg
