#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "ask/inquiry.h"
#include "llm/json.h"

// What an agent can do. A model writes no query here: each tool takes words, and goes through the usual routes.
namespace coa::ask {

inline constexpr std::array<std::string_view, 5> kAgentTools = {"metric", "query", "change", "search", "traverse"};

struct ToolCall {
  std::string tool;
  std::string input;

  bool operator==(const ToolCall&) const = default;
};

struct Observation {
  ToolCall call;
  Answer answer;   // Answered, if the step found something.
  llm::Json data;  // What the model is shown.
};

class Toolbox {
 public:
  Toolbox(Inquiry& inquiry, const TimeLimit& limit) : inquiry_(inquiry), limit_(limit) {}

  // Its own steps go into the trace after `name`. A denial passes through.
  Observation use(const ToolCall& call, const std::string& name);
  // All that the steps have found. A passage's id is its position here, from 1.
  const std::vector<Citation>& passages() const { return passages_; }

 private:
  Answer answerTo(const ToolCall& call, const Session& session) const;
  llm::Json dataOf(const Answer& answer);

  Inquiry& inquiry_;
  const TimeLimit& limit_;
  std::vector<Citation> passages_;
};

}  // namespace coa::ask
