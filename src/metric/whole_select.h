#pragma once

#include "metric/context.h"

// A metric that is a whole SELECT, which is read as a table.
namespace coa::metric {

// With its parameters filled in, once it has passed the SQL guard.
schema::TablePtr tableOfSelect(Context& context, const Definition& definition);

// The column named as the metric or "value", or else the last number, or else the last column.
int valueColumnOf(const schema::Table& table);

// An aggregate that fails on a second row, since nothing says how two would combine.
relational::ExprPtr onlyValueOf(const relational::ExprPtr& column);

}  // namespace coa::metric
