#pragma once

#include <optional>

#include "reader/meaning/finish.h"

namespace coa::reader {

// Supplies the counts, sums and rankings that the words only imply, and gives the cost of that. Nothing, when the frame
// needs a figure and none fits.
std::optional<double> settleFigures(const Context& context, Frame& frame, const Finishing& finishing);

}  // namespace coa::reader
