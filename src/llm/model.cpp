#include "llm/model.h"

#include <algorithm>
#include <numeric>

namespace coa::llm {

ChatReply Model::chat(const ChatRequest& request, Deadline deadline) {
  ChatOutcome outcome = std::move(chatAll({request}, deadline).at(0));
  if (auto* error = std::get_if<base::Error>(&outcome)) {
    throw std::move(*error);
  }
  return std::get<ChatReply>(std::move(outcome));
}

float cosine(const Embedding& left, const Embedding& right) {
  return std::transform_reduce(left.data(), left.data() + std::min(left.size(), right.size()), right.data(), 0.0F);
}

}  // namespace coa::llm
