// Anthropic's Messages API. It has no embeddings.

#include "llm/protocol.h"

namespace coa::llm {
namespace {

class Anthropic final : public Protocol {
 public:
  void authorize(http::Request& request, const Endpoint& /*endpoint*/, const Credentials& credentials) const override {
    request.headers.emplace_back("anthropic-version: 2023-06-01");
    if (!credentials.key.empty()) {
      request.headers.push_back("x-api-key: " + credentials.key);
    }
  }

  Call chatCall(const Endpoint& endpoint, const ChatRequest& request) const override {
    Json body = {{"model", endpoint.model}, {"max_tokens", endpoint.maxTokens}};
    if (const std::string system = instructionsOf(request); !system.empty()) {
      body["system"] = system;
    }
    for (const Message& message : request.messages) {
      body["messages"].push_back({{"role", nameOf(message.role)}, {"content", message.text}});
    }
    return {endpoint.url.ends_with("/v1") ? "/messages" : "/v1/messages", std::move(body)};
  }

  Completion completionIn(const Json& reply) const override {
    const Json reason = reply.value("stop_reason", Json());
    if (reason == "max_tokens" || reason == "model_context_window_exceeded") {
      return {.end = Completion::End::OutOfTokens};
    }
    if (reason == "refusal") {
      return {.end = Completion::End::Refused};
    }
    return {textOfBlocks(reply.at("content"))};
  }

  Call embeddingCall(const Endpoint& /*endpoint*/, std::span<const std::string> /*texts*/,
                     EmbeddingUse /*use*/) const override {
    throw base::Error(sqlstate::kFeatureNotSupported, "Anthropic's API has no embeddings");
  }

  std::vector<Embedding> embeddingsIn(const Json& /*reply*/) const override { return {}; }

  // Tokens that were read from the prompt cache or written to it are counted apart from the rest.
  TokenCount tokensIn(const Json& reply) const override {
    return {countAt(reply, "/usage/input_tokens") + countAt(reply, "/usage/cache_creation_input_tokens") +
                countAt(reply, "/usage/cache_read_input_tokens"),
            countAt(reply, "/usage/output_tokens")};
  }
};

}  // namespace

const Protocol& anthropicProtocol() {
  static const Anthropic kProtocol;
  return kProtocol;
}

}  // namespace coa::llm
