#pragma once

#include <optional>

#include "metric/context.h"
#include "metric/rollup/shape.h"

namespace coa::metric::rollup {

// A grouped block as a read of one rollup's table, which has that shape. None where the table cannot give its rows.
std::optional<relational::Select> matchBlock(const relational::Select& block, const Speller& speller, Shape shape,
                                             relational::Scan table, Context& context);

}  // namespace coa::metric::rollup
