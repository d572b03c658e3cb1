#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ask/inquiry.h"

// The verified questions as a regression suite. No rows are stored: both sides of a comparison run in one snapshot, so
// that new data is no regression.
namespace coa::ask {

struct Verdict {
  std::string question;
  std::string status;  // "passed", "changed", "broken" or "skipped".
  std::string detail;
  // How the question fares with no verified question to help: "agrees", "differs" or "declines".
  std::optional<std::string> unaided;
  bool isRegression = false;  // The proposed version is to blame.
};

// Under the proposed version if there is one, against the current one. `options` are those of the unaided answers.
std::vector<Verdict> evaluate(const Session& current, const Session* proposed, Options options);

}  // namespace coa::ask
