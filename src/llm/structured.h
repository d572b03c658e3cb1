#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "llm/json.h"
#include "llm/model.h"

// Requests whose data and replies are JSON.
namespace coa::llm {

ChatRequest jsonRequest(const Prompt& prompt, const Json& data, const Json& replySchema);

// Hands the object in each reply to `read`, which throws base::Error if it is of no use. The model is then told why,
// and has one more try. Returns the error of each request that failed in the end.
std::vector<std::optional<base::Error>> askForObjects(
    Model& model, std::vector<ChatRequest> requests,
    const std::function<void(std::size_t index, const Json& reply)>& read, Deadline deadline = std::nullopt);

// The same for one request. An endpoint that fails is an error like any other.
std::optional<base::Error> askForObject(Model& model, ChatRequest request, Deadline deadline,
                                        const std::function<void(const Json& reply)>& read);

base::Error unusableReply(const std::string& why);
// The member of a reply's object, which must be there and have the type.
const Json& memberOf(const Json& object, const std::string& name, Json::value_t type);

// Whether the fault lies with the endpoint or the budget, so that other requests would fail too.
bool stopsAllRequests(const base::Error& error);
// {code, message, detail, hint}, as the steps of a job keep an error.
Json toJson(const base::Error& error);

}  // namespace coa::llm
