#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "llm/endpoint.h"
#include "llm/model.h"

namespace coa::llm {

// One request with its retries. It holds nothing of what was said.
struct Usage {
  Purpose purpose = Purpose::Chat;
  std::string prompt;
  std::int64_t promptVersion = 0;
  std::int64_t inputTokens = 0;
  std::int64_t outputTokens = 0;
  int attempts = 0;
  std::chrono::milliseconds duration{};
  std::string sqlState;  // Empty if it succeeded.
};

// What a client needs of the server that it runs in.
class Host {
 public:
  virtual ~Host() = default;

  // Nothing if there is no budget.
  virtual std::optional<std::int64_t> tokensLeft() = 0;
  virtual void record(const Usage& usage) = 0;
  // Called between short waits. It may throw.
  virtual void whileWaiting() = 0;
};

std::unique_ptr<Model> makeClient(Endpoint endpoint, std::unique_ptr<Host> host);

}  // namespace coa::llm
