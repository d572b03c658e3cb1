#pragma once

#include <string>
#include <utility>

#include "pg/bridge/server.h"

extern "C" {
#include <access/tupdesc.h>
#include <nodes/parsenodes.h>
}

namespace coa::pg {

// A SELECT that coa wrote, as the server analyses it for the current role. Nothing runs.
Query* analysed(const std::string& sql);
// A domain counts as its base type.
TupleDesc resultTypesOf(const Query& query);

// The column's type modifier, or -1 where a cast with it would cut longer text in silence, as to varchar(n).
int32 modifierForCast(const FormData_pg_attribute& column);

// A column's type and its COLLATE clause, which may be empty, as CREATE TABLE takes them in any search_path.
std::pair<std::string, std::string> columnTypeSql(const FormData_pg_attribute& column);

}  // namespace coa::pg
