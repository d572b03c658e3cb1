// The parts of coa.set_filter and coa.create_class that SQL cannot do.

#include <nlohmann/json.hpp>

#include "induce/induce.h"
#include "ontology/condition.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/guard/mapping_source.h"
#include "scan/predicate.h"

namespace coa::pg {

COA_FUNCTION(coa_checked_condition) {
  const schema::TableName table{std::string(requiredText(fcinfo, 0, "table_schema")),
                                std::string(requiredText(fcinfo, 1, "table_name"))};
  GuardedSource source;
  return jsonbDatum(
      ontology::storedCondition(scan::checkPredicate(table, requiredText(fcinfo, 2, "predicate"), source)).dump());
}

COA_FUNCTION(coa_defined_class_items) {
  return jsonbDatum(induce::defineClassFromJson(requiredText(fcinfo, 0, "input")));
}

}  // namespace coa::pg
