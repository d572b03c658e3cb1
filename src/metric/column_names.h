#pragma once

#include <string>
#include <vector>

#include "metric/measure.h"

namespace coa::metric {

// The names that a result column may have, the plainest first. An alias has no other.
struct NameChoices {
  std::vector<std::string> names;
  bool isAlias = false;
};

// "column", "table_column[_grain]" and "link_table_column[_grain]". `home` is null for a whole SELECT.
NameChoices namesOfDimension(const Term& dimension, const ModelTable* home);

// Columns that clash take their next name, and at last a number.
std::vector<std::string> uniqueNames(const std::vector<NameChoices>& columns);

}  // namespace coa::metric
