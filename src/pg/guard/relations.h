#pragma once

#include <map>
#include <string>

#include "base/error.h"
#include "pg/guard/guard.h"

// Which tables and columns guarded SQL may name.
namespace coa::pg {

// How the guard refuses: "permission denied for " and `what`.
base::Error denial(const std::string& what);

schema::TableName nameOfRelation(Oid relation);
std::string nameOfColumn(Oid relation, AttrNumber number);
std::map<AttrNumber, std::string> columnsOfRelation(Oid relation);

void checkRelation(Oid relation, const SqlPolicy& policy);
void checkColumn(Oid relation, AttrNumber number, const SqlPolicy& policy);
// Gives a bare name the schema of the exposed table, and checks and returns the relation that it then names.
Oid checkRelationName(RangeVar& name, const SqlPolicy& policy);

}  // namespace coa::pg
