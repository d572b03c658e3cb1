#include "http/client.h"

#include <curl/curl.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <map>
#include <memory>
#include <new>

#include "base/cancellation.h"
#include "base/error.h"
#include "http/charset.h"

namespace coa::http {
namespace {

constexpr std::chrono::milliseconds kConnectTimeout{10000};
constexpr int kWaitMilliseconds = 50;

// libcurl looks names up in a thread, which inherits the mask and must never run the server's signal handlers.
class SignalsBlocked {
 public:
  SignalsBlocked() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &earlier_);
  }
  SignalsBlocked(const SignalsBlocked&) = delete;
  SignalsBlocked& operator=(const SignalsBlocked&) = delete;
  ~SignalsBlocked() { pthread_sigmask(SIG_SETMASK, &earlier_, nullptr); }

 private:
  sigset_t earlier_{};
};

base::Error noReply(const char* reason) {
  std::string detail(reason);
  std::ranges::replace_if(
      detail, [](unsigned char c) { return c < ' ' || c > '~'; }, '?');
  return base::Error(kConnectionFailure, "could not get a reply").withDetail(detail + ".");
}

void check(CURLcode code) {
  if (code != CURLE_OK) {
    throw noReply(curl_easy_strerror(code));
  }
}

void check(CURLMcode code) {
  if (code != CURLM_OK) {
    throw noReply(curl_multi_strerror(code));
  }
}

}  // namespace

// One exchange. Destroying it closes the connection, if the exchange is not over.
class Transfer {
 public:
  Transfer(CURLM* multi, std::size_t id, Request request) : multi_(multi), id_(id), request_(std::move(request)) {
    if (!easy_) {
      throw std::bad_alloc();
    }
    setLimits();
    setMessage();
    check(curl_multi_add_handle(multi_, easy_.get()));
  }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;
  ~Transfer() { curl_multi_remove_handle(multi_, easy_.get()); }

  CURL* handle() const { return easy_.get(); }

  Session::Finished finish(CURLcode code) {
    try {
      checkOutcome(code);
      return {id_, response()};
    } catch (const base::Error& error) {
      return {id_, error};
    }
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    check(curl_easy_setopt(easy_.get(), option, value));
  }

  void setLimits() {
    set(CURLOPT_PROTOCOLS_STR, "http,https");
    set(CURLOPT_FOLLOWLOCATION, 0L);
    set(CURLOPT_PROXY, request_.proxy.c_str());
    set(CURLOPT_NOPROXY, "");
    if (!request_.caFile.empty()) {
      set(CURLOPT_CAINFO, request_.caFile.c_str());
    }
    set(CURLOPT_NOSIGNAL, 1L);
    // Otherwise a cancellation would wait for a slow name lookup to end.
    set(CURLOPT_QUICK_EXIT, 1L);
    set(CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(kConnectTimeout.count()));
    set(CURLOPT_TIMEOUT_MS, static_cast<long>(std::max(request_.timeout, std::chrono::milliseconds(1)).count()));
    set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(request_.mostBytes));
  }

  void setMessage() {
    // The empty header keeps libcurl from waiting for "100 Continue" before a long body.
    addHeader("Expect:");
    std::ranges::for_each(request_.headers, [this](const std::string& header) { addHeader(header); });
    set(CURLOPT_URL, request_.url.c_str());
    set(CURLOPT_USERAGENT, "coa");
    set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_HTTPHEADER, headers_.get());
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request_.body.size()));
    set(CURLOPT_POSTFIELDS, request_.body.data());
    set(CURLOPT_ERRORBUFFER, reason_.data());
    set(CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set(CURLOPT_WRITEDATA, this);
  }

  void addHeader(const std::string& header) {
    if (header.find_first_of("\r\n") != std::string::npos) {
      throw base::Error(sqlstate::kInvalidParameterValue, "an HTTP header cannot contain a line break");
    }
    curl_slist* first = curl_slist_append(headers_.get(), header.c_str());
    if (first == nullptr) {
      throw std::bad_alloc();
    }
    if (!headers_) {
      headers_.reset(first);
    }
  }

  // Called from C, so it ends the exchange by taking nothing and never by throwing.
  static std::size_t receive(const char* data, std::size_t /*one*/, std::size_t size, void* self) noexcept {
    auto& transfer = *static_cast<Transfer*>(self);
    transfer.tooLarge_ = size > transfer.request_.mostBytes - transfer.body_.size();
    try {
      transfer.body_.append(data, transfer.tooLarge_ ? 0 : size);
    } catch (const std::bad_alloc&) {
      return 0;
    }
    return transfer.tooLarge_ ? 0 : size;
  }

  void checkOutcome(CURLcode code) {
    if (tooLarge_ || code == CURLE_FILESIZE_EXCEEDED) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "the reply is longer than " + std::to_string(request_.mostBytes) + " bytes");
    }
    if (code != CURLE_OK) {
      throw noReply(reason_[0] != '\0' ? reason_.data() : curl_easy_strerror(code));
    }
  }

  Response response() {
    long status = 0;
    const char* type = nullptr;
    check(curl_easy_getinfo(easy_.get(), CURLINFO_RESPONSE_CODE, &status));
    check(curl_easy_getinfo(easy_.get(), CURLINFO_CONTENT_TYPE, &type));
    Response response{static_cast<int>(status), decodeBody(type != nullptr ? type : "", {}).value_or("")};
    std::optional<std::string> text = decodeBody(body_, response.contentType);
    if (!text && response.succeeded()) {
      throw base::Error(kBadReply, "the reply is not text")
          .withDetail("It has a NUL, or bytes that are valid neither in UTF-8 nor in the charset it declares.");
    }
    response.body = std::move(text).value_or("");
    response.retryAfter = retryAfter();
    return response;
  }

  // libcurl reads both forms of the header: seconds, and a date.
  std::optional<std::chrono::milliseconds> retryAfter() {
    constexpr curl_off_t kYear = 365 * 86400;
    curl_off_t seconds = 0;
    check(curl_easy_getinfo(easy_.get(), CURLINFO_RETRY_AFTER, &seconds));
    if (seconds <= 0) {
      return std::nullopt;
    }
    return std::chrono::seconds(std::min(seconds, kYear));
  }

  CURLM* multi_;
  std::size_t id_;
  Request request_;
  std::string body_;
  bool tooLarge_ = false;
  std::array<char, CURL_ERROR_SIZE> reason_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr, curl_slist_free_all};
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> easy_{curl_easy_init(), curl_easy_cleanup};
};

struct Session::State {
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi{curl_multi_init(), curl_multi_cleanup};
  std::map<CURL*, std::unique_ptr<Transfer>> transfers;
};

Session::Session() {
  // On first use, so in a backend and never in the postmaster.
  static const CURLcode kStarted = curl_global_init(CURL_GLOBAL_DEFAULT);
  check(kStarted);
  state_ = std::make_unique<State>();
  if (!state_->multi) {
    throw std::bad_alloc();
  }
}

Session::~Session() = default;

void Session::start(std::size_t id, Request request) {
  auto transfer = std::make_unique<Transfer>(state_->multi.get(), id, std::move(request));
  CURL* handle = transfer->handle();
  state_->transfers.emplace(handle, std::move(transfer));
}

std::vector<Session::Finished> Session::wait() {
  CURLM* multi = state_->multi.get();
  int count = 0;
  {
    const SignalsBlocked blocked;
    check(curl_multi_perform(multi, &count));
  }
  std::vector<Finished> finished;
  while (const CURLMsg* message = curl_multi_info_read(multi, &count)) {
    const auto over = state_->transfers.extract(message->easy_handle);
    finished.push_back(over.mapped()->finish(message->data.result));
  }
  if (finished.empty()) {
    check(curl_multi_poll(multi, nullptr, 0, kWaitMilliseconds, nullptr));
  }
  base::checkpoint();
  return finished;
}

Response post(const Request& request) {
  Session session;
  session.start(0, request);
  std::vector<Session::Finished> finished;
  while ((finished = session.wait()).empty()) {
    if (request.whileWaiting) {
      request.whileWaiting();
    }
  }
  if (auto* error = std::get_if<base::Error>(&finished[0].outcome)) {
    throw std::move(*error);
  }
  return std::get<Response>(std::move(finished[0].outcome));
}

}  // namespace coa::http
