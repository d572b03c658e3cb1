#pragma once

#include <string>

#include "ask/inquiry.h"

namespace coa::ask {

// Checks a steward's query, which is SQL or SPARQL, and finds the values that the question shares with it.
SavedQuestion verify(const std::string& question, const std::string& query, const Session& session);

}  // namespace coa::ask
