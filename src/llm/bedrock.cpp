// Amazon Bedrock: Converse for chat, and InvokeModel for the Titan and Cohere embedding models.

#include <algorithm>

#include "llm/protocol.h"

namespace coa::llm {
namespace {

bool isCohere(const Endpoint& endpoint) { return endpoint.model.find("cohere.") != std::string::npos; }

std::string modelPath(const Endpoint& endpoint) { return "/model/" + http::uriEncoded(endpoint.model); }

Json textBlocks(const std::string& text) { return Json::array({Json{{"text", text}}}); }

class Bedrock final : public Protocol {
 public:
  void authorize(http::Request& request, const Endpoint& endpoint, const Credentials& credentials) const override {
    if (!credentials.key.empty()) {
      request.headers.push_back("Authorization: Bearer " + credentials.key);
    } else if (!credentials.aws.id.empty()) {
      http::signForAws(request, credentials.aws, endpoint.awsRegion, "bedrock", std::chrono::system_clock::now());
    }
  }

  Call chatCall(const Endpoint& endpoint, const ChatRequest& request) const override {
    Json body = {{"inferenceConfig", {{"maxTokens", endpoint.maxTokens}}}};
    if (const std::string system = instructionsOf(request); !system.empty()) {
      body["system"] = textBlocks(system);
    }
    for (const Message& message : request.messages) {
      body["messages"].push_back({{"role", nameOf(message.role)}, {"content", textBlocks(message.text)}});
    }
    return {modelPath(endpoint) + "/converse", std::move(body)};
  }

  Completion completionIn(const Json& reply) const override {
    const Json reason = reply.value("stopReason", Json());
    if (reason == "max_tokens" || reason == "model_context_window_exceeded") {
      return {.end = Completion::End::OutOfTokens};
    }
    if (reason == "guardrail_intervened" || reason == "content_filtered") {
      return {.end = Completion::End::Refused};
    }
    return {textOfBlocks(reply.at("output").at("message").at("content"))};
  }

  std::size_t textsPerCall(const Endpoint& endpoint) const override {
    constexpr std::size_t kMostCohereTexts = 96;
    return isCohere(endpoint) ? std::min(endpoint.batchSize, kMostCohereTexts) : 1;
  }

  Call embeddingCall(const Endpoint& endpoint, std::span<const std::string> texts, EmbeddingUse use) const override {
    const std::string path = modelPath(endpoint) + "/invoke";
    if (!isCohere(endpoint)) {
      return {path, {{"inputText", texts.front()}}};
    }
    return {path,
            {{"texts", Json::array_t(texts.begin(), texts.end())},
             {"input_type", use == EmbeddingUse::Query ? "search_query" : "search_document"}}};
  }

  std::vector<Embedding> embeddingsIn(const Json& reply) const override {
    if (reply.contains("embedding")) {
      return {reply.at("embedding").get<Embedding>()};
    }
    const Json& embeddings = reply.at("embeddings");
    return (embeddings.is_object() ? embeddings.at("float") : embeddings).get<std::vector<Embedding>>();
  }

  TokenCount tokensIn(const Json& reply) const override {
    return {countAt(reply, "/usage/inputTokens") + countAt(reply, "/inputTextTokenCount"),
            countAt(reply, "/usage/outputTokens")};
  }
};

}  // namespace

const Protocol& bedrockProtocol() {
  static const Bedrock kProtocol;
  return kProtocol;
}

}  // namespace coa::llm
