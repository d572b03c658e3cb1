#include "pg/exec/deadline.h"

#include <csignal>
#include <string>

#include "pg/bridge/errors.h"

extern "C" {
#include <miscadmin.h>
#include <utils/timeout.h>
#include <utils/timestamp.h>
}

namespace coa::pg {
namespace {

// As the server's own timeouts do. It runs in a signal handler.
void cancelStatement() {
  QueryCancelPending = 1;
  InterruptPending = 1;
}

TimeoutId timerId() {
  static const TimeoutId kId = guarded([] { return RegisterTimeout(USER_TIMEOUT, cancelStatement); });
  return kId;
}

// Within another Timer it keeps the earlier deadline, and afterwards gives the outer one back.
class Timer {
 public:
  explicit Timer(int milliseconds)
      : id_(timerId()),
        outer_(get_timeout_active(id_) ? get_timeout_finish_time(id_) : DT_NOEND),
        own_(TimestampTzPlusMilliseconds(GetCurrentTimestamp(), milliseconds)) {
    guarded([this] { enable_timeout_at(id_, own_ < outer_ ? own_ : outer_); });
  }
  Timer(const Timer&) = delete;
  Timer& operator=(const Timer&) = delete;
  ~Timer() {
    disable_timeout(id_, false);
    if (outer_ != DT_NOEND) {
      enable_timeout_at(id_, outer_);
    }
  }

  void stop() { disable_timeout(id_, true); }
  bool expired() const { return get_timeout_indicator(id_, false) && GetCurrentTimestamp() >= own_; }

 private:
  TimeoutId id_;
  TimestampTz outer_;
  TimestampTz own_;
};

}  // namespace

void runWithDeadline(int milliseconds, const std::function<void()>& work, bool* timedOut) {
  const std::string message = "canceling statement after timeout_ms (" + std::to_string(milliseconds) + " ms)";
  Timer timer(milliseconds);
  try {
    work();
    // A cancellation from the last moment must end this call, not whatever comes next.
    timer.stop();
    guarded([] { CHECK_FOR_INTERRUPTS(); });
  } catch (const ServerError& error) {
    if (timer.expired() && error.data()->sqlerrcode == ERRCODE_QUERY_CANCELED) {
      // An inner call may have armed the timer again, and one cancellation is enough.
      timer.stop();
      QueryCancelPending = 0;
      error.data()->message = guarded([&] { return pstrdup(message.c_str()); });
      if (timedOut != nullptr) {
        *timedOut = true;
      }
    }
    throw;
  }
}

}  // namespace coa::pg
