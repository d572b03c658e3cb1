#include "llm/protocol.h"

namespace coa::llm {

const char* nameOf(Message::Role role) { return role == Message::Role::User ? "user" : "assistant"; }

std::string instructionsOf(const ChatRequest& request) {
  if (request.replySchema.empty()) {
    return request.prompt.text;
  }
  return request.prompt.text + "\n\nReply with one JSON object of this JSON Schema, and nothing else:\n" +
         request.replySchema;
}

std::int64_t countAt(const Json& reply, const char* pointer) {
  constexpr std::uint64_t kLargest = 1'000'000'000;
  const Json::json_pointer place(pointer);
  if (!reply.contains(place) || !reply.at(place).is_number_unsigned()) {
    return 0;
  }
  return static_cast<std::int64_t>(std::min(reply.at(place).get<std::uint64_t>(), kLargest));
}

std::string textOfBlocks(const Json& blocks) {
  std::string text;
  for (const Json& block : blocks.get_ref<const Json::array_t&>()) {
    text += block.value("text", "");
  }
  return text;
}

}  // namespace coa::llm
