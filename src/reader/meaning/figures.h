#pragma once

#include <optional>

#include "reader/meaning/finish.h"

namespace coa::reader {

// Supplies the counts, sums and rankings that the words only imply, and gives the cost of that. Nothing, when the frame
// needs a figure and none fits.
std::optional<double> settleFigures(const Context& context, Frame& frame, const Finishing& finishing);

// The frame and, where it leaves open as "discount by source" does which figure is meant, its average and its sum.
std::vector<Frame> waysToSummarise(const Context& context, const Frame& frame, const Finishing& finishing);

}  // namespace coa::reader
