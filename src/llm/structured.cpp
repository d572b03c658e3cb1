#include "llm/structured.h"

#include <numeric>

#include "http/client.h"

namespace coa::llm {

ChatRequest jsonRequest(const Prompt& prompt, const Json& data, const Json& replySchema) {
  return {.prompt = prompt, .messages = {{.text = dump(data)}}, .replySchema = dump(replySchema)};
}

std::vector<std::optional<base::Error>> askForObjects(
    Model& model, std::vector<ChatRequest> requests,
    const std::function<void(std::size_t index, const Json& reply)>& read, Deadline deadline) {
  std::vector<std::optional<base::Error>> errors(requests.size());
  std::vector<std::size_t> places(requests.size());
  std::iota(places.begin(), places.end(), 0);
  for (int round = 0; round < 2 && !requests.empty(); ++round) {
    std::vector<ChatOutcome> outcomes = model.chatAll(requests, deadline);
    std::vector<ChatRequest> again;
    std::vector<std::size_t> placesAgain;
    for (std::size_t i = 0; i < outcomes.size(); ++i) {
      auto* reply = std::get_if<ChatReply>(&outcomes[i]);
      if (reply == nullptr) {
        errors[places[i]] = std::get<base::Error>(outcomes[i]);
        continue;
      }
      try {
        read(places[i], objectIn(reply->text));
        errors[places[i]].reset();
      } catch (const base::Error& error) {
        errors[places[i]] = error;
        // Some providers refuse an empty message.
        requests[i].messages.push_back({Message::Role::Assistant, reply->text.empty() ? "{}" : reply->text});
        requests[i].messages.push_back({.text = dump({{"error", error.message()}, {"request", "Reply again."}})});
        again.push_back(std::move(requests[i]));
        placesAgain.push_back(places[i]);
      }
    }
    requests = std::move(again);
    places = std::move(placesAgain);
  }
  return errors;
}

std::optional<base::Error> askForObject(Model& model, ChatRequest request, Deadline deadline,
                                        const std::function<void(const Json& reply)>& read) {
  try {
    const auto readOnly = [&](std::size_t /*index*/, const Json& reply) { read(reply); };
    return askForObjects(model, {std::move(request)}, readOnly, deadline)[0];
  } catch (const base::Error& error) {
    return error;
  }
}

base::Error unusableReply(const std::string& why) { return {http::kBadReply, "the model's reply " + why}; }

const Json& memberOf(const Json& object, const std::string& name, Json::value_t type) {
  const auto found = object.find(name);
  if (found == object.end() || found->type() != type) {
    throw unusableReply(std::string("has no ") + Json(type).type_name() + " " + dump(name));
  }
  return *found;
}

bool stopsAllRequests(const base::Error& error) {
  const std::string& state = error.sqlState();
  return state == http::kConnectionFailure || state == kKeyRefused || state == kOverloaded || state == kBudgetSpent ||
         state == sqlstate::kUndefinedObject;
}

Json toJson(const base::Error& error) {
  return {{"code", error.sqlState()}, {"message", error.message()}, {"detail", error.detail()}, {"hint", error.hint()}};
}

}  // namespace coa::llm
