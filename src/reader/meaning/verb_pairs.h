#pragma once

#include <optional>

#include "reader/meaning/context.h"

namespace coa::reader {

// Two verbs with nothing but "and", "or" or "but not" between them, as columns of time.
struct VerbPair {
  std::optional<int> first;  // Nothing for a verb such as "placed", which is about the start of the row.
  int second = 0;
};

// "created but not resolved in April" were created in April too. False when the frame cannot say so.
bool sharePeriod(const Context& context, Frame& frame, const VerbPair& verbs);

}  // namespace coa::reader
