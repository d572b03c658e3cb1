#pragma once

#include <functional>
#include <vector>

#include "ask/change/breakdown.h"

// Which values account for a change.
namespace coa::ask {

struct Finding {
  Breakdown breakdown;
  Split split;
  std::size_t named = 0;  // How many of the largest values stand out together. With none, the change is spread.
  double share = 0;       // Theirs, of the change.
  double score = 0;
};

// Whether the parts add up to the whole, as they do not for rows that count in several groups.
bool addsUp(const Split& split, const Split& whole);
Finding weighSplit(Breakdown breakdown, Split split, const Split& whole);
// Best first. `rowsOf` counts a table's rows.
void rankFindings(std::vector<Finding>& findings, const std::function<double(const reader::Table&)>& rowsOf);

}  // namespace coa::ask
