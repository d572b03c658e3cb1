#pragma once

#include <vector>

#include "reader/meaning/finish.h"

namespace coa::reader {

// What else the same words may ask for: pieces in place of rows, a total in place of one row, or a figure for each
// value in place of one for all.
std::vector<Frame> rivalsOf(const Context& context, const Frame& frame, const Finishing& finishing);

}  // namespace coa::reader
