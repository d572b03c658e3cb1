#pragma once

#include <cstdint>

#include "pg/fdw/nodes.h"

namespace coa::pg {

// A Var in a ScanPlan is a column of the view, or one of the values that the rest of the query supplies.
inline constexpr int kViewColumn = 1;
inline constexpr int kOutsideValue = 2;

// What the planner hands to the executor. It names no metric definition, so a saved plan outlives a new version.
struct ScanPlan {
  enum class Kind : std::uint8_t {
    Rows,      // One for each combination of all the view's dimensions.
    Distinct,  // The combinations of `columns` alone, which are dimensions.
    Groups,    // The query's own groups: `keys`, then `aggregates`.
  };

  Kind kind = Kind::Rows;
  Oid table = InvalidOid;
  // Attribute numbers. For Groups, the dimensions that the outer plan returns before its outside values.
  List* columns = NIL;
  List* metrics = NIL;  // Attribute numbers: the metrics whose facts give the rows. None means all.
  List* conditions = NIL;
  List* keys = NIL;
  List* aggregates = NIL;     // Aggrefs, and GroupingFuncs whose refs are positions in `keys`.
  List* groupingSets = NIL;   // Lists of such positions; at least one.
  bool countsRows = false;    // An aggregate depends on how many rows the view has.
  const char* obstacle = "";  // Why the grouping above was not taken over.

  // As plan nodes, which the server can copy.
  List* pack() const;
  static ScanPlan unpack(const List* packed);
};

}  // namespace coa::pg
