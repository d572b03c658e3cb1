#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "reader/reader.h"

namespace coa::ask {

enum class Strategy : std::uint8_t { Reader, NlToSql, Vkg };

std::string_view nameOf(Strategy strategy);

// An earlier question. Its query is only ever shown to a model.
struct Turn {
  std::string question;
  std::string query;
};

struct Options {
  bool execute = true;
  bool progress = false;
  std::size_t maxRows = 1000;
  std::optional<int> timeoutMilliseconds;
  std::optional<std::string> now;  // Only the server can tell whether these two are valid.
  std::optional<std::string> timeZone;
  std::optional<int> tier;
  std::vector<Strategy> strategies = {Strategy::Reader, Strategy::NlToSql, Strategy::Vkg};
  bool comparesStrategies = false;  // "best"
  bool usesVerified = true;
  std::vector<reader::Dimension> dimensions;
  std::vector<Turn> history;  // Oldest first.
  std::vector<std::string> selection;
  std::optional<std::int64_t> conversation;
  int searchMilliseconds = 5000;
  int walkMilliseconds = 2000;
  std::optional<int> budgetMilliseconds;  // Of an agent, or of the analysis of a change.
  bool isAgentic = false;
  bool isStepOfAgent = false;
  int maxSteps = 8;
  int maxBranches = 3;
};

// Of coa.traverse.
struct WalkOptions {
  std::size_t fanOut = 25;
  std::size_t maxEdges = 500;
  int timeoutMilliseconds = 30000;
};

// From a JSON object. A member that is null counts as absent.
Options parseOptions(std::string_view json, Options defaults = {});
WalkOptions parseWalkOptions(std::string_view json);

}  // namespace coa::ask
