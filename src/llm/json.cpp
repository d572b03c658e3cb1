#include "llm/json.h"

#include "base/cancellation.h"
#include "base/error.h"
#include "http/client.h"
#include "llm/limits.h"

namespace coa::llm {
namespace {

// Finding a member takes linear time, so their number is bounded like the depth.
constexpr std::size_t kMostMembers = 10000;

// The length of the array or object that `text` starts with, or 0 if it does not close within the limits.
std::size_t bracketedLength(std::string_view text) {
  int depth = 0;
  std::size_t members = 0;
  bool inString = false;
  for (std::size_t i = 0; i < text.size() && depth <= kReplyNesting && members <= kMostMembers; ++i) {
    const char c = text[i];
    if (inString) {
      i += c == '\\' ? 1 : 0;
      inString = c != '"';
    } else if (c == '"') {
      inString = true;
    } else if (c == ':') {
      ++members;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if ((c == '}' || c == ']') && --depth == 0) {
      return i + 1;
    }
  }
  return 0;
}

void dropNuls(Json& value) {
  if (value.is_string()) {
    std::erase(value.get_ref<std::string&>(), '\0');
  } else if (value.is_structured()) {
    for (Json& part : value) {
      dropNuls(part);
    }
  }
}

}  // namespace

std::string dump(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::optional<Json> parseUntrusted(std::string_view text) {
  if (bracketedLength(text) == 0) {
    return std::nullopt;
  }
  Json value = Json::parse(text, nullptr, false);
  if (value.is_discarded()) {
    return std::nullopt;
  }
  dropNuls(value);
  return value;
}

Json objectIn(std::string_view reply) {
  constexpr std::string_view kEndOfReasoning = "</think>";
  if (const std::size_t end = reply.find(kEndOfReasoning); end != std::string_view::npos && !reply.starts_with('{')) {
    reply.remove_prefix(end + kEndOfReasoning.size());
  }
  for (std::size_t start = reply.find('{'); start != std::string_view::npos; start = reply.find('{')) {
    base::checkpoint();
    reply.remove_prefix(start);
    const std::size_t length = bracketedLength(reply);
    if (length == 0) {
      break;
    }
    if (std::optional<Json> object = parseUntrusted(reply.substr(0, length))) {
      return std::move(*object);
    }
    reply.remove_prefix(length);
  }
  throw base::Error(http::kBadReply, "the model's reply has no JSON object");
}

Json objectSchema(Json properties) {
  Json required = Json::array();
  for (const auto& property : properties.items()) {
    required.push_back(property.key());
  }
  return {{"type", "object"},
          {"properties", std::move(properties)},
          {"required", std::move(required)},
          {"additionalProperties", false}};
}

Json arraySchema(Json items, std::size_t most) {
  return {{"type", "array"}, {"items", std::move(items)}, {"maxItems", most}};
}

Json stringSchema(std::size_t longest) { return {{"type", "string"}, {"maxLength", longest}}; }

Json choiceSchema(Json choices) { return {{"type", "string"}, {"enum", std::move(choices)}}; }

}  // namespace coa::llm
