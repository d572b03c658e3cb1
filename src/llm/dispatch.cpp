#include "llm/dispatch.h"

#include <algorithm>
#include <map>
#include <random>

#include "llm/limits.h"
#include "text/clip.h"

namespace coa::llm {
namespace {

using Clock = std::chrono::steady_clock;
using std::chrono::milliseconds;

// For the budget before a reply, and after one that does not count its tokens.
std::int64_t estimatedTokens(std::size_t bytes) { return static_cast<std::int64_t>(bytes / 4 + 1); }

milliseconds backoff(int attempts) {
  static std::minstd_rand jitter(std::random_device{}());
  const int longest = 500 << std::min(attempts - 1, 6);
  return milliseconds(std::uniform_int_distribution(longest / 2, longest)(jitter));
}

// The provider's own words for a failure, on one short line.
std::string explanationIn(const std::string& body, const Credentials& credentials) {
  constexpr std::size_t kLongest = 400;
  const Json reply = parseUntrusted(body).value_or(Json::object());
  for (const char* pointer : {"/error/message", "/message", "/Message", "/error", "/detail"}) {
    if (const Json::json_pointer place(pointer); reply.contains(place) && reply.at(place).is_string()) {
      const std::string said = credentials.redact(reply.at(place));
      return "It said: " + dump(said.size() > kLongest ? std::string(text::firstBytes(said, kLongest)) + "..." : said);
    }
  }
  return "";
}

struct Failure {
  base::Error error;
  bool passing = false;    // Another attempt may succeed.
  bool universal = false;  // The other requests would fare no better.
  std::optional<milliseconds> retryAfter;
};

Failure failureOf(const Endpoint& endpoint, const http::Response& response, const Credentials& credentials) {
  const int status = response.status;
  const auto error = [&](std::string_view sqlState) {
    // At 401 OpenAI quotes both ends of the key.
    return modelError(endpoint, sqlState, "replied with HTTP status " + std::to_string(status))
        .withDetail(status == 401 ? "" : explanationIn(response.body, credentials));
  };
  if (status == 401 || status == 403) {
    return {.error = error(kKeyRefused).withHint("Check the key that the model's options name."), .universal = true};
  }
  if (status == 404 || status == 405 || status < 400) {
    return {
        .error = error(sqlstate::kUndefinedObject).withHint("Check the URL and the model given to coa.add_model()."),
        .universal = true};
  }
  const bool busy = status == 429 || status == 503 || status == 529;
  return {.error = error(busy ? kOverloaded : http::kBadReply),
          .passing = busy || status == 408 || (status >= 500 && status != 501),
          .universal = busy,
          .retryAfter = response.retryAfter};
}

class Dispatcher {
 public:
  Dispatcher(const Endpoint& endpoint, const Protocol& protocol, Host& host, const Work& work, Deadline deadline)
      : endpoint_(endpoint),
        protocol_(protocol),
        host_(host),
        work_(work),
        deadline_(deadline.value_or(Clock::time_point::max())),
        credentials_(credentialsOf(endpoint)),
        tokensLeft_(host.tokensLeft()),
        errors_(work.count) {}

  std::vector<std::optional<base::Error>> run() {
    for (startWhatIsDue(); !open_.empty() || (next_ < work_.count && !stopped_); startWhatIsDue()) {
      for (http::Session::Finished& finished : session_.wait()) {
        receive(finished);
      }
      host_.whileWaiting();
    }
    for (; next_ < work_.count; ++next_) {
      errors_[next_] = stopped_;
    }
    return std::move(errors_);
  }

 private:
  // A request that has begun and is not settled.
  struct Exchange {
    std::string path;
    std::string body;
    Usage usage;
    std::int64_t reserved = 0;
    Clock::time_point began;
    std::optional<Clock::time_point> due;  // Of its next attempt, unless one is under way.
  };

  void startWhatIsDue() {
    const Clock::time_point now = Clock::now();
    if (now >= deadline_ && !stopped_) {
      stopped_ = modelError(endpoint_, http::kConnectionFailure, "did not reply in the time that was left");
    }
    while (!stopped_ && now >= pausedUntil_ && next_ < work_.count && open_.size() < endpoint_.concurrency &&
           openNext(now)) {
      ++next_;
    }
    for (auto entry = open_.begin(); entry != open_.end();) {
      auto& [index, exchange] = *entry++;
      if (exchange.due && stopped_) {
        settle(index, stopped_);
      } else if (exchange.due && now >= std::max(*exchange.due, pausedUntil_)) {
        attempt(index, exchange, now);
      }
    }
  }

  // What the requests under way may yet write counts as spent, so that running side by side overspends no more than
  // running one by one.
  bool openNext(Clock::time_point now) {
    Exchange exchange{.began = now, .due = now};
    Call call = work_.call(next_, exchange.usage);
    call.body.merge_patch(Json::parse(endpoint_.parameters));
    exchange.path = std::move(call.path);
    exchange.body = dump(call.body);
    const std::int64_t input = estimatedTokens(exchange.body.size());
    if (tokensLeft_ && *tokensLeft_ - reserved_ < input) {
      if (open_.empty()) {
        stopped_ = modelError(endpoint_, kBudgetSpent, "has reached its token budget")
                       .withDetail("The request needs about " + std::to_string(input) + " tokens, and " +
                                   std::to_string(std::max<std::int64_t>(*tokensLeft_, 0)) + " are left.")
                       .withHint("The view coa.model_usage shows what was spent.");
      }
      return false;
    }
    exchange.reserved = input + (exchange.usage.purpose == Purpose::Chat ? endpoint_.maxTokens : 0);
    reserved_ += exchange.reserved;
    open_.emplace(next_, std::move(exchange));
    return true;
  }

  void attempt(std::size_t index, Exchange& exchange, Clock::time_point now) {
    http::Request request{.url = endpoint_.url + exchange.path,
                          .headers = {"Content-Type: application/json", "Accept: application/json"},
                          .body = exchange.body,
                          .timeout = std::min(endpoint_.timeout, duration_cast<milliseconds>(deadline_ - now)),
                          .mostBytes = kReplyBytes,
                          .proxy = endpoint_.proxy,
                          .caFile = endpoint_.caFile};
    protocol_.authorize(request, endpoint_, credentials_);
    exchange.due.reset();
    ++exchange.usage.attempts;
    session_.start(index, std::move(request));
  }

  void receive(const http::Session::Finished& finished) {
    if (const auto* error = std::get_if<base::Error>(&finished.outcome)) {
      const bool lost = error->sqlState() == http::kConnectionFailure;
      fail(
          finished.id,
          {.error = modelError(endpoint_, error->sqlState(), "failed: " + error->message()).withDetail(error->detail()),
           .passing = lost,
           .universal = lost && !hasReplied_});
    } else if (const auto& response = std::get<http::Response>(finished.outcome); response.succeeded()) {
      hasReplied_ = true;
      settle(finished.id, take(finished.id, credentials_.redact(response.body)));
    } else {
      fail(finished.id, failureOf(endpoint_, response, credentials_));
    }
  }

  std::optional<base::Error> take(std::size_t index, const std::string& body) {
    const std::optional<Json> reply = parseUntrusted(body);
    Exchange& exchange = open_.at(index);
    const TokenCount counted = reply ? protocol_.tokensIn(*reply) : TokenCount{};
    const bool estimateOutput = counted.input == 0 && counted.output == 0 && exchange.usage.purpose == Purpose::Chat;
    exchange.usage.inputTokens = counted.input > 0 ? counted.input : estimatedTokens(exchange.body.size());
    exchange.usage.outputTokens = estimateOutput ? estimatedTokens(body.size()) : counted.output;
    if (!reply) {
      return modelError(endpoint_, http::kBadReply, "sent a reply that is not JSON");
    }
    try {
      work_.take(index, *reply, exchange.usage);
      return std::nullopt;
    } catch (const base::Error& error) {
      return error;
    } catch (const Json::exception&) {
      return modelError(endpoint_, http::kBadReply, "sent a reply that provider " + endpoint_.provider + " would not")
          .withDetail(explanationIn(body, credentials_));
    }
  }

  void fail(std::size_t index, Failure failure) {
    Exchange& exchange = open_.at(index);
    const milliseconds wait = failure.retryAfter.value_or(backoff(exchange.usage.attempts));
    const Clock::time_point due = Clock::now() + wait;
    if (failure.retryAfter) {
      pausedUntil_ = std::max(pausedUntil_, due);
    }
    const bool canWait = wait <= kLongestRetryWait && due < deadline_;
    if (failure.passing && exchange.usage.attempts <= endpoint_.retries && canWait) {
      exchange.due = due;
      return;
    }
    if (failure.retryAfter) {
      failure.error = std::move(failure.error)
                          .withHint("It asks to be called again in " + std::to_string(wait.count() / 1000) + " s.");
    }
    if ((failure.universal || failure.retryAfter) && !stopped_) {
      stopped_ = failure.error;
    }
    settle(index, std::move(failure.error));
  }

  void settle(std::size_t index, std::optional<base::Error> error) {
    Exchange exchange = std::move(open_.extract(index).mapped());
    reserved_ -= exchange.reserved;
    if (tokensLeft_) {
      *tokensLeft_ -= exchange.usage.inputTokens + exchange.usage.outputTokens;
    }
    exchange.usage.duration = duration_cast<milliseconds>(Clock::now() - exchange.began);
    exchange.usage.sqlState = error ? error->sqlState() : "";
    host_.record(exchange.usage);
    if (error && work_.allOrNothing && !stopped_) {
      stopped_ = error;
    }
    errors_[index] = std::move(error);
  }

  const Endpoint& endpoint_;
  const Protocol& protocol_;
  Host& host_;
  const Work& work_;
  Clock::time_point deadline_;
  Credentials credentials_;
  std::optional<std::int64_t> tokensLeft_;
  std::int64_t reserved_ = 0;
  std::vector<std::optional<base::Error>> errors_;
  std::size_t next_ = 0;
  std::map<std::size_t, Exchange> open_;
  Clock::time_point pausedUntil_;
  bool hasReplied_ = false;
  std::optional<base::Error> stopped_;  // Why nothing more is sent.
  http::Session session_;
};

}  // namespace

base::Error modelError(const Endpoint& endpoint, std::string_view sqlState, const std::string& predicate) {
  return {sqlState, "model \"" + endpoint.name + "\" " + predicate};
}

std::vector<std::optional<base::Error>> dispatch(const Endpoint& endpoint, const Protocol& protocol, Host& host,
                                                 const Work& work, Deadline deadline) {
  return Dispatcher(endpoint, protocol, host, work, deadline).run();
}

}  // namespace coa::llm
