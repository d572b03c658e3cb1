// The parts of modelling that the catalog's SQL leaves to C++.

#include "induce/induce.h"

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "rdf/percent_encoding.h"

namespace coa::pg {

COA_FUNCTION(coa_propose) { return jsonbDatum(induce::proposeFromJson(requiredText(fcinfo, 0, "input"))); }

COA_FUNCTION(coa_encode_segment) { return textDatum(rdf::encodeIriSegment(requiredText(fcinfo, 0, "segment"))); }

}  // namespace coa::pg
