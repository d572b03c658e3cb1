#pragma once

#include <vector>

#include "scan/survey.h"

namespace coa::scan {

Profile profileOf(Family family, const std::vector<Cell>& cells);

}  // namespace coa::scan
