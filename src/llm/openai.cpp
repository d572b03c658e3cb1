// Chat Completions and Embeddings, as OpenAI and the servers that follow it speak them.

#include "llm/protocol.h"

namespace coa::llm {
namespace {

class OpenAi final : public Protocol {
 public:
  void authorize(http::Request& request, const Endpoint& /*endpoint*/, const Credentials& credentials) const override {
    if (!credentials.key.empty()) {
      request.headers.push_back("Authorization: Bearer " + credentials.key);
    }
  }

  Call chatCall(const Endpoint& endpoint, const ChatRequest& request) const override {
    const bool enforced = endpoint.enforcesSchema && !request.replySchema.empty();
    Json messages = Json::array();
    if (const std::string system = enforced ? request.prompt.text : instructionsOf(request); !system.empty()) {
      messages.push_back({{"role", "system"}, {"content", system}});
    }
    for (const Message& message : request.messages) {
      messages.push_back({{"role", nameOf(message.role)}, {"content", message.text}});
    }
    Json body = {
        {"model", endpoint.model}, {"messages", std::move(messages)}, {"max_completion_tokens", endpoint.maxTokens}};
    if (enforced) {
      body["response_format"] = {
          {"type", "json_schema"},
          {"json_schema", {{"name", "reply"}, {"strict", true}, {"schema", Json::parse(request.replySchema)}}}};
    }
    return {"/chat/completions", std::move(body)};
  }

  Completion completionIn(const Json& reply) const override {
    const Json& choice = reply.at("choices").at(0);
    const Json& message = choice.at("message");
    const Json reason = choice.value("finish_reason", Json());
    if (reason == "length") {
      return {.end = Completion::End::OutOfTokens};
    }
    if (const Json refusal = message.value("refusal", Json());
        reason == "content_filter" || (refusal.is_string() && !refusal.get_ref<const std::string&>().empty())) {
      return {.end = Completion::End::Refused};
    }
    const Json& content = message.at("content");
    return {content.is_array() ? textOfBlocks(content) : content.get<std::string>()};
  }

  Call embeddingCall(const Endpoint& endpoint, std::span<const std::string> texts,
                     EmbeddingUse /*use*/) const override {
    return {"/embeddings", {{"model", endpoint.model}, {"input", Json::array_t(texts.begin(), texts.end())}}};
  }

  std::vector<Embedding> embeddingsIn(const Json& reply) const override {
    const auto& entries = reply.at("data").get_ref<const Json::array_t&>();
    std::vector<Embedding> embeddings(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (const std::size_t place = entries[i].value("index", i); place < embeddings.size()) {
        entries[i].at("embedding").get_to(embeddings[place]);
      }
    }
    return embeddings;
  }

  TokenCount tokensIn(const Json& reply) const override {
    return {countAt(reply, "/usage/prompt_tokens"), countAt(reply, "/usage/completion_tokens")};
  }
};

}  // namespace

const Protocol& openAiProtocol() {
  static const OpenAi kProtocol;
  return kProtocol;
}

}  // namespace coa::llm
