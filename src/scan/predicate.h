#pragma once

#include <string_view>

#include "mapping/import.h"
#include "ontology/condition.h"

namespace coa::scan {

// A predicate on a table's rows, once it has passed the SQL guard.
ontology::Condition checkPredicate(const schema::TableName& table, std::string_view predicate,
                                   mapping::SqlSource& source);

}  // namespace coa::scan
