#pragma once

#include <string_view>

#include "ask/inquiry.h"

namespace coa::ask {

// Tries the tiers in turn, and the routes of each, until one has an answer that its evidence bears out.
void ask(std::string_view question, const Options& options, const Session& session, Outcome& outcome);

}  // namespace coa::ask
