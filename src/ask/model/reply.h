#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coa::ask {

// What can be made of a model's text. All of it may be empty.
struct Reply {
  std::string query;
  std::string reading;
  std::optional<std::string> unknown;  // It declines, for these words.
  std::vector<std::string> choices;    // It finds the question ambiguous.
};

// The query is the last fenced block; failing that, a member of a JSON object, or a statement that starts a line.
Reply parseReply(std::string_view text);

}  // namespace coa::ask
