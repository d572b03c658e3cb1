#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "http/client.h"
#include "llm/credentials.h"
#include "llm/endpoint.h"
#include "llm/json.h"
#include "llm/model.h"

// What differs between providers. A reader throws Json::exception at a reply of another shape.
namespace coa::llm {

struct Call {
  std::string path;  // After the endpoint's URL.
  Json body;
};

struct TokenCount {
  std::int64_t input = 0;
  std::int64_t output = 0;
};

struct Completion {
  enum class End : std::uint8_t { Whole, OutOfTokens, Refused };

  std::string text;
  End end = End::Whole;
};

class Protocol {
 public:
  virtual ~Protocol() = default;

  virtual void authorize(http::Request& request, const Endpoint& endpoint, const Credentials& credentials) const = 0;
  virtual Call chatCall(const Endpoint& endpoint, const ChatRequest& request) const = 0;
  virtual Completion completionIn(const Json& reply) const = 0;
  virtual std::size_t textsPerCall(const Endpoint& endpoint) const { return endpoint.batchSize; }
  virtual Call embeddingCall(const Endpoint& endpoint, std::span<const std::string> texts, EmbeddingUse use) const = 0;
  virtual std::vector<Embedding> embeddingsIn(const Json& reply) const = 0;
  // Zero where the reply does not say.
  virtual TokenCount tokensIn(const Json& reply) const = 0;
};

const Protocol& openAiProtocol();
const Protocol& anthropicProtocol();
const Protocol& bedrockProtocol();

// For the protocols.
const char* nameOf(Message::Role role);
// The prompt, followed by the schema of the reply if there is one.
std::string instructionsOf(const ChatRequest& request);
// Zero unless there is a plausible count at the JSON pointer.
std::int64_t countAt(const Json& reply, const char* pointer);
// The members "text" of a list of content blocks, joined.
std::string textOfBlocks(const Json& blocks);

}  // namespace coa::llm
