#pragma once

#include <optional>
#include <string>

#include "scan/sampling.h"
#include "scan/survey.h"

namespace coa::scan {

struct Weight {
  Overlap overlap;
  double confidence = 0;  // 0 where the rows do not bear it out.
  std::string evidence;
};

// What the rows say of a join that someone else thought of. None if they cannot be read or searched.
std::optional<Weight> weighJoin(Table& child, const ColumnIndexes& columns, Table& parent,
                                const ColumnIndexes& parentColumns, RowSource& source);

}  // namespace coa::scan
