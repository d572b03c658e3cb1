#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/term.h"

namespace coa::sparql {

// For each solution, the value of each variable that was asked for.
using ResultRows = std::vector<std::vector<std::optional<rdf::Term>>>;

// Reads the solutions of https://www.w3.org/TR/sparql11-results-json/. Throws base::Error for any other text, and for
// more solutions or values than a SERVICE may return.
ResultRows readJsonResults(std::string_view document, const std::vector<std::string>& variables);

}  // namespace coa::sparql
