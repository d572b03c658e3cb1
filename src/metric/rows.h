#pragma once

#include <optional>
#include <string>
#include <vector>

#include "metric/measure.h"
#include "relational/traversal.h"

// The steps from a table's rows to groups. A step that needs a subquery keeps the ids of the columns that it passes
// on, so expressions over the table stay valid.
namespace coa::metric {

using Keys = std::vector<relational::Output>;

struct Part {
  const Measure* measure = nullptr;
  relational::ExprPtr aggregate;
  relational::Exprs conditions;
};

// A block with no outputs yet, and what is to be computed over it.
struct Rows {
  relational::Select select;
  Keys keys;
  std::vector<Part> parts;
  relational::Exprs carried;  // What else later steps read.
};

// A block with one row for each group, and no outputs yet.
struct Grouped {
  relational::Select select;
  relational::Exprs keys;
  relational::Substitution values;  // Of the measures.
};

// Each row of the measures' table once for each group that it is in.
Rows openRows(Context& context, const Measures& measures, Keys keys, const relational::Exprs& filters,
              relational::Exprs carried);

// Whether the aggregate of a group can be computed from those of its parts, and whether that is by adding them.
bool isSplittable(const Measure& measure);
bool isAdditive(const Measure& measure);
// Whether rows that come twice leave it as it is.
bool ignoresRepeats(const Measure& measure);
// The value of a measure, with a count that has no rows as 0.
relational::ExprPtr orZero(const Measure& measure, const relational::ExprPtr& value);

// Moves the rows into a block of WITH, aggregated as far as their measures allow.
void shareRows(Context& context, Rows& rows, const std::string& name);
// Keeps the rows of the snapshot. `periods` are the positions of the keys that tell its periods apart.
void keepSnapshot(Context& context, Rows& rows, const Snapshot& snapshot, const std::vector<std::size_t>& periods);
Grouped groupRows(Rows rows);

// Turns the block into the only input of a new one.
void nest(Context& context, Grouped& grouped, const std::vector<std::string>& keyNames, const Measures& measures,
          const std::string& sharedAs = {});

}  // namespace coa::metric
