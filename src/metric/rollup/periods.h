#pragma once

#include <optional>

#include "metric/context.h"

namespace coa::metric::rollup {

// As Calendar::periodicOf, and also for the ticks by which windows are computed.
std::optional<Periodic> periodOf(const relational::ExprPtr& expr, const Calendar& calendar);

// The time of which an expression is the same function throughout each period of a grain. Null when none is known.
relational::ExprPtr timeThatPeriodsDecide(const relational::ExprPtr& expr, Grain grain, const Context& context);

}  // namespace coa::metric::rollup
