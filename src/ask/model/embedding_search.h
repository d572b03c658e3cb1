#pragma once

#include <vector>

#include "ask/inquiry.h"

namespace coa::ask {

// The readable topics that are nearest in meaning to the question, by their index in the outline. None without an
// embedding model. If that fails, the trace says so and words alone choose.
std::vector<std::size_t> nearestByEmbedding(Inquiry& inquiry);

}  // namespace coa::ask
