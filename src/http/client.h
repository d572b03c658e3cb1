#pragma once

#include <chrono>
#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

// HTTP and HTTPS through libcurl, with no redirects and no proxy, so that only the host in the URL is contacted.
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
};

struct Response {
  int status = 0;
  std::string contentType;
  std::string body;  // UTF-8 with no NUL. Empty if the status is a failure and the body is not text.

  bool succeeded() const { return status >= 200 && status < 300; }
};

// Throws base::Error unless a whole reply came, whatever its status.
Response post(const Request& request);

}  // namespace coa::http
