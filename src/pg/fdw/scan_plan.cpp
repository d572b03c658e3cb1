#include "pg/fdw/scan_plan.h"

namespace coa::pg {

List* ScanPlan::pack() const {
  return listOf({makeInteger(static_cast<int>(kind)), lappend_oid(NIL, table), columns, metrics, conditions, keys,
                 aggregates, groupingSets, makeInteger(countsRows ? 1 : 0), makeString(pstrdup(obstacle))});
}

ScanPlan ScanPlan::unpack(const List* packed) {
  const auto list = [packed](int index) { return static_cast<List*>(list_nth(packed, index)); };
  return {.kind = static_cast<Kind>(intVal(linitial(packed))),
          .table = linitial_oid(list(1)),
          .columns = list(2),
          .metrics = list(3),
          .conditions = list(4),
          .keys = list(5),
          .aggregates = list(6),
          .groupingSets = list(7),
          .countsRows = intVal(list_nth(packed, 8)) != 0,
          .obstacle = strVal(llast(packed))};
}

}  // namespace coa::pg
