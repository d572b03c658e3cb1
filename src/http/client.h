#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "base/error.h"

// HTTP and HTTPS through libcurl. It follows no redirect and ignores the proxy settings of the environment, so only
// the hosts that a request names are contacted.
namespace coa::http {

// SQLSTATEs: no reply came, or one came that cannot be used.
inline constexpr std::string_view kConnectionFailure = "08006";
inline constexpr std::string_view kBadReply = "38000";

struct Request {
  std::string url;
  std::vector<std::string> headers;  // "Name: value"
  std::string body;
  std::chrono::milliseconds timeout{};  // For the whole exchange.
  std::size_t mostBytes = 0;            // Of the reply, once it is decompressed.
  std::function<void()> whileWaiting;   // Called between short waits, beside base::checkpoint(). It may throw.
  std::string proxy;
  std::string caFile;  // In place of the system's certificate authorities.
};

struct Response {
  int status = 0;
  std::string contentType;
  std::string body;  // UTF-8 with no NUL. Empty if the status is a failure and the body is not text.
  std::optional<std::chrono::milliseconds> retryAfter;

  bool succeeded() const { return status >= 200 && status < 300; }
};

// Throws base::Error unless a whole reply came, whatever its status.
Response post(const Request& request);

// Exchanges that run side by side and share their connections. Destroying it abandons them.
class Session {
 public:
  struct Finished {
    std::size_t id = 0;
    std::variant<Response, base::Error> outcome;
  };

  Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  void start(std::size_t id, Request request);
  // Waits a few hundredths of a second at most, and then calls base::checkpoint().
  std::vector<Finished> wait();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace coa::http
