#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "ask/action/request_words.h"

namespace coa::ask {

// The values that a request gives for an action's parameters, by name. Their words are used up.
std::map<std::string, std::string> takeArguments(RequestWords& words, const nlohmann::json& parameters);

}  // namespace coa::ask
