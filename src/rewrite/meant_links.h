#pragma once

#include <optional>
#include <vector>

#include "base/error.h"
#include "rewrite/open_triples.h"

namespace coa::rewrite {

// A notice for a pattern that goes on from the value of a data property, with the links that it probably means.
std::optional<base::Error> literalWalkedAsLink(std::vector<OpenTriple>& triples, Context& context);

}  // namespace coa::rewrite
