#pragma once

#include "pg/bridge/server.h"
#include "schema/type.h"

namespace coa::pg {

schema::Type describeType(Oid type, Oid collation);
Oid typeId(const schema::Type& type);
bool collationSortsByCodePoint(Oid collation);

}  // namespace coa::pg
