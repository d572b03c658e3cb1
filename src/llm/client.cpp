#include "llm/client.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "llm/dispatch.h"

namespace coa::llm {
namespace {

const Protocol& protocolOf(const std::string& provider) {
  if (provider == "anthropic") {
    return anthropicProtocol();
  }
  return provider == "bedrock" ? bedrockProtocol() : openAiProtocol();
}

// False for one that has no direction.
bool normalize(Embedding& embedding) {
  const double length = std::sqrt(std::inner_product(embedding.begin(), embedding.end(), embedding.begin(), 0.0));
  if (!std::isnormal(length)) {
    return false;
  }
  std::ranges::for_each(embedding, [length](float& part) { part = static_cast<float>(part / length); });
  return true;
}

class Client final : public Model {
 public:
  Client(Endpoint endpoint, std::unique_ptr<Host> host)
      : endpoint_(std::move(endpoint)), protocol_(protocolOf(endpoint_.provider)), host_(std::move(host)) {}

  const std::string& name() const override { return endpoint_.name; }

  std::vector<ChatOutcome> chatAll(const std::vector<ChatRequest>& requests, Deadline deadline) override {
    std::vector<ChatOutcome> outcomes(requests.size());
    const auto call = [&](std::size_t index, Usage& usage) {
      usage = {.prompt = requests[index].prompt.name, .promptVersion = requests[index].prompt.version};
      return protocol_.chatCall(endpoint_, requests[index]);
    };
    const auto take = [&](std::size_t index, const Json& reply, const Usage& usage) {
      outcomes[index] = ChatReply{wholeText(protocol_.completionIn(reply)), usage.inputTokens + usage.outputTokens};
    };
    auto errors = dispatch(endpoint_, protocol_, *host_, {requests.size(), call, take}, deadline);
    for (std::size_t i = 0; i < errors.size(); ++i) {
      if (errors[i]) {
        outcomes[i] = std::move(*errors[i]);
      }
    }
    return outcomes;
  }

  std::vector<Embedding> embed(const std::vector<std::string>& texts, EmbeddingUse use, Deadline deadline) override {
    std::vector<Embedding> embeddings(texts.size());
    const std::size_t size = protocol_.textsPerCall(endpoint_);
    const auto batch = [&](std::size_t index) {
      return std::span(texts).subspan(index * size, std::min(size, texts.size() - index * size));
    };
    const auto call = [&](std::size_t index, Usage& usage) {
      usage.purpose = Purpose::Embedding;
      return protocol_.embeddingCall(endpoint_, batch(index), use);
    };
    const auto take = [&](std::size_t index, const Json& reply, const Usage& /*usage*/) {
      std::vector<Embedding> found = protocol_.embeddingsIn(reply);
      check(found, batch(index).size());
      std::ranges::move(found, &embeddings[index * size]);
    };
    const Work work{(texts.size() + size - 1) / size, call, take, true};
    for (std::optional<base::Error>& error : dispatch(endpoint_, protocol_, *host_, work, deadline)) {
      if (error) {
        throw std::move(*error);
      }
    }
    return embeddings;
  }

 private:
  std::string wholeText(Completion completion) const {
    if (completion.end == Completion::End::OutOfTokens) {
      throw modelError(endpoint_, http::kBadReply, "ran out of tokens before its reply was whole")
          .withHint("A superuser can raise the model's option \"max_tokens\", which is " +
                    std::to_string(endpoint_.maxTokens) + ".");
    }
    if (completion.end == Completion::End::Refused) {
      throw modelError(endpoint_, http::kBadReply, "refused the request");
    }
    return std::move(completion.text);
  }

  void check(std::vector<Embedding>& found, std::size_t wanted) {
    if (found.size() != wanted) {
      throw modelError(endpoint_, http::kBadReply,
                       "sent " + std::to_string(found.size()) + " embeddings for " + std::to_string(wanted) + " texts");
    }
    for (Embedding& embedding : found) {
      dimensions_ = dimensions_ == 0 ? embedding.size() : dimensions_;
      if (embedding.size() != dimensions_ || !normalize(embedding)) {
        throw modelError(endpoint_, http::kBadReply, "sent an embedding that is empty, zero or of another length");
      }
    }
  }

  Endpoint endpoint_;
  const Protocol& protocol_;
  std::unique_ptr<Host> host_;
  std::size_t dimensions_ = 0;
};

}  // namespace

std::unique_ptr<Model> makeClient(Endpoint endpoint, std::unique_ptr<Host> host) {
  return std::make_unique<Client>(std::move(endpoint), std::move(host));
}

}  // namespace coa::llm
