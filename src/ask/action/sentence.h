#pragma once

#include <map>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ask/languages/action_words.h"

namespace coa::ask {

// The ways in which one target may be spelled, the likeliest first.
using Spellings = std::vector<std::string>;

// A sentence as a request for one action. Its targets are still only words.
struct ActionSentence {
  std::size_t verbWords = 0;
  bool namesClass = false;
  bool pointsAtSelection = false;
  std::vector<Spellings> targets;
  std::optional<Spellings> wholeTarget;  // In case "and" or a comma is part of one name.
  std::map<std::string, std::string> arguments;
};

// `action` is an element of coa_runtime.action_phrases. Nothing, unless the sentence is worded as a request for it.
std::optional<ActionSentence> readActionSentence(std::string_view sentence, const nlohmann::json& action,
                                                 const ActionWords& language);

}  // namespace coa::ask
