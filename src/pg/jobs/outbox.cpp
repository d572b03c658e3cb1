#include "pg/jobs/outbox.h"

#include <string>

#include "http/client.h"
#include "pg/bridge/errors.h"
#include "pg/exec/listed_endpoints.h"
#include "pg/jobs/transaction.h"

extern "C" {
#include <miscadmin.h>
#include <pgstat.h>
#include <storage/latch.h>
#include <utils/builtins.h>
}

namespace coa::pg {
namespace {

// The columns of coa_internal.claim_call.
enum CallColumn : std::uint8_t { CallId, CallUrl, CallKey, CallBody, CallTimeout, CallToken, CallCaFile, CallWait };

http::Request requestFor(const TextRow& call) {
  constexpr std::size_t kLongestReply = std::size_t{16} << 20;
  http::Request request{.url = *call[CallUrl],
                        .headers = {"Content-Type: application/json", "Idempotency-Key: \"" + *call[CallKey] + "\""},
                        .body = *call[CallBody],
                        .timeout = std::chrono::milliseconds(std::stoi(*call[CallTimeout])),
                        .mostBytes = kLongestReply,
                        .whileWaiting = [] { listedEndpoints().whileWaiting(); },
                        .caFile = call[CallCaFile].value_or("")};
  if (call[CallToken]) {
    request.headers.push_back("Authorization: Bearer " + *call[CallToken]);
  }
  return request;
}

// The arguments of coa_internal.record_attempt after the first: status, milliseconds to wait, and why no reply came.
std::string attempt(const TextRow& call) {
  try {
    const http::Response response = http::post(requestFor(call));
    return std::to_string(response.status) + ", " +
           (response.retryAfter ? std::to_string(response.retryAfter->count()) : "NULL") + ", NULL";
  } catch (const base::Error& error) {
    const std::string problem = error.message() + (error.detail().empty() ? "" : ": " + error.detail());
    char* quoted = guarded([&] { return quote_literal_cstr(problem.c_str()); });
    const std::string arguments = std::string("NULL, NULL, ") + quoted;
    pfree(quoted);
    return arguments;
  }
}

void waitForNextCall(long milliseconds) {
  guarded([milliseconds] {
    WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, milliseconds, PG_WAIT_EXTENSION);
    ResetLatch(MyLatch);
    CHECK_FOR_INTERRUPTS();
  });
}

}  // namespace

void emptyOutbox(std::int64_t namespaceId) {
  guarded([] { pgstat_report_appname("coa outbox"); });
  while (true) {
    const TextRow call = transact("SELECT * FROM coa_internal.claim_call(" + std::to_string(namespaceId) + ")");
    if (call[CallId]) {
      transact("SELECT coa_internal.record_attempt(" + *call[CallId] + ", " + attempt(call) + ")");
    } else if (call[CallWait]) {
      waitForNextCall(std::stol(*call[CallWait]));
    } else {
      return;
    }
  }
}

}  // namespace coa::pg
