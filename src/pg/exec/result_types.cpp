#include "pg/exec/result_types.h"

#include "pg/bridge/errors.h"

extern "C" {
#include <catalog/pg_collation.h>
#include <catalog/pg_type.h>
#include <executor/executor.h>
#include <parser/analyze.h>
#include <tcop/tcopprot.h>
#include <utils/builtins.h>
#include <utils/lsyscache.h>
#include <utils/ruleutils.h>
}

namespace coa::pg {

Query* analysed(const std::string& sql) {
  return guarded([&] {
    auto* statement = static_cast<RawStmt*>(linitial(pg_parse_query(sql.c_str())));
    return parse_analyze_fixedparams(statement, sql.c_str(), nullptr, 0, nullptr);
  });
}

TupleDesc resultTypesOf(const Query& query) {
  return guarded([&] {
    TupleDesc types = ExecCleanTypeFromTL(query.targetList);
    for (int i = 0; i < types->natts; ++i) {
      FormData_pg_attribute* column = TupleDescAttr(types, i);
      column->atttypid = getBaseTypeAndTypmod(column->atttypid, &column->atttypmod);
    }
    return types;
  });
}

int32 modifierForCast(const FormData_pg_attribute& column) {
  return column.atttypid == VARCHAROID || column.atttypid == BPCHAROID ? -1 : column.atttypmod;
}

std::pair<std::string, std::string> columnTypeSql(const FormData_pg_attribute& column) {
  const std::string type = guarded([&] {
    return format_type_extended(column.atttypid, column.atttypmod,
                                FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY);
  });
  const bool isCollated = OidIsValid(column.attcollation) && column.attcollation != DEFAULT_COLLATION_OID;
  return {type, isCollated
                    ? std::string("COLLATE ") + guarded([&] { return generate_collation_name(column.attcollation); })
                    : ""};
}

}  // namespace coa::pg
