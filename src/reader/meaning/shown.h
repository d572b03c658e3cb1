#pragma once

#include "reader/meaning/context.h"

namespace coa::reader {

// Adds what a reader of the result needs beside what was asked for: the groups, and what was ranked by.
void completeOutputs(const Context& context, Frame& frame, const Query& query);

}  // namespace coa::reader
