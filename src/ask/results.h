#pragma once

#include <cstdint>

#include "ask/database.h"

namespace coa::ask {

enum class Columns : std::uint8_t { Same, MayBeMore };

// Whether two results hold the same rows, whatever the order and names of their columns and the order of their rows.
// Fractions are compared to nine digits.
bool sameRows(const Rows& one, const Rows& other, Columns columns);

// No row, or the one row that aggregates give for none.
bool holdsNothing(const Rows& result);

}  // namespace coa::ask
