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

// A column's type and its COLLATE clause, which may be empty, as CREATE TABLE takes them in any search_path.
std::pair<std::string, std::string> columnTypeSql(const FormData_pg_attribute& column);

}  // namespace coa::pg
