#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "llm/client.h"
#include "llm/protocol.h"

namespace coa::llm {

struct Work {
  std::size_t count = 0;
  // Makes a request, and says in `usage` what it is for.
  std::function<Call(std::size_t index, Usage& usage)> call;
  // Takes the reply, or throws base::Error or Json::exception.
  std::function<void(std::size_t index, const Json& reply, const Usage& usage)> take;
  bool allOrNothing = false;
};

// Sends the requests, a few at a time, within the budget and with retries. Returns the error of each that failed.
std::vector<std::optional<base::Error>> dispatch(const Endpoint& endpoint, const Protocol& protocol, Host& host,
                                                 const Work& work, Deadline deadline);

// "model "name" ..."
base::Error modelError(const Endpoint& endpoint, std::string_view sqlState, const std::string& predicate);

}  // namespace coa::llm
