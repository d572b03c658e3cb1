#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"

// Language models, whichever provider serves them. What one returns is untrusted input.
namespace coa::llm {

// SQLSTATEs of a failed call, beside http::kConnectionFailure and http::kBadReply.
inline constexpr std::string_view kKeyRefused = "28000";
inline constexpr std::string_view kOverloaded = "53000";
inline constexpr std::string_view kBudgetSpent = "53400";

enum class Purpose : std::uint8_t { Chat, Embedding };

// For a whole call with its retries. Without one, only the model's own timeout_ms bounds each attempt.
using Deadline = std::optional<std::chrono::steady_clock::time_point>;

// Instructions from the catalog. Data never goes into them: it is sent as JSON in a message.
struct Prompt {
  std::string name;
  std::int64_t version = 0;
  std::string text;
};

struct Message {
  enum class Role : std::uint8_t { User, Assistant };

  Role role = Role::User;
  std::string text;
};

struct ChatRequest {
  Prompt prompt;
  std::vector<Message> messages;  // The user's first, then by turns.
  // A JSON Schema for the reply, or empty. Each object must require all its properties and allow no others. Not every
  // provider enforces it.
  std::string replySchema;
};

struct ChatReply {
  std::string text;  // Whole: a reply that was cut short or refused is an error.
  std::int64_t tokens = 0;
};

using ChatOutcome = std::variant<ChatReply, base::Error>;

enum class EmbeddingUse : std::uint8_t { Document, Query };
using Embedding = std::vector<float>;  // Of length 1, so that a dot product is a cosine.

class Model {
 public:
  virtual ~Model() = default;

  // As given to coa.add_model.
  virtual const std::string& name() const = 0;
  // Runs the requests concurrently. Each fails alone, unless the endpoint as a whole does.
  virtual std::vector<ChatOutcome> chatAll(const std::vector<ChatRequest>& requests, Deadline deadline) = 0;
  // One for each text, or a base::Error.
  virtual std::vector<Embedding> embed(const std::vector<std::string>& texts, EmbeddingUse use, Deadline deadline) = 0;

  ChatReply chat(const ChatRequest& request, Deadline deadline);
};

float cosine(const Embedding& left, const Embedding& right);

}  // namespace coa::llm
