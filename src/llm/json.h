#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>

// JSON to and from a model. Members keep their order, because a model writes them in the order of the schema.
namespace coa::llm {

using Json = nlohmann::ordered_json;

std::string dump(const Json& value);

// Nothing if it is not JSON, or nests too deep. Strings lose any NUL, which the server cannot store.
std::optional<Json> parseUntrusted(std::string_view text);

// The JSON object in what a model wrote, which may have reasoning, prose or a code fence around it. Throws base::Error
// if there is none.
Json objectIn(std::string_view reply);

// Parts of a JSON Schema, as ChatRequest::replySchema needs them.
Json objectSchema(Json properties);
Json arraySchema(Json items, std::size_t most);
Json stringSchema(std::size_t longest);
Json choiceSchema(Json choices);

}  // namespace coa::llm
