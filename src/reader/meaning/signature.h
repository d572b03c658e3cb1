#pragma once

#include <cstdint>

#include "reader/meaning/frame.h"

namespace coa::reader {

// The same for queries that differ only in which of their tables is the root, or in what they repeat.
std::uint64_t signatureOf(const Model& model, Query query);

}  // namespace coa::reader
