#include "pg/jobs/progress.h"

#include <chrono>
#include <string>

#include "pg/bridge/errors.h"
#include "pg/jobs/worker.h"

extern "C" {
#include <pgstat.h>
#include <utils/guc.h>
}

namespace coa::pg {
namespace {

bool sendsProgress = false;

// The start and end of a stage, and one a second between them.
bool isNoticeDue(std::int64_t done, std::int64_t total) {
  static std::chrono::steady_clock::time_point last;
  const auto now = std::chrono::steady_clock::now();
  if (done > 0 && done < total && now - last < std::chrono::seconds(1)) {
    return false;
  }
  last = now;
  return true;
}

}  // namespace

void reportProgress(std::string_view stage, std::int64_t done, std::int64_t total) {
  const auto words = [&] { return std::string(stage) + ": " + std::to_string(done) + " of " + std::to_string(total); };
  if (currentJob() != 0) {
    // Other sessions see it at once, though the step has not committed, and it needs no shared memory of our own.
    const std::string name = "coa job " + std::to_string(currentJob()) + " " + words();
    guarded([&] { pgstat_report_appname(name.c_str()); });
  } else if (sendsProgress && isNoticeDue(done, total)) {
    report(NOTICE, base::Error(sqlstate::kSuccessfulCompletion, words()));
  }
}

void defineProgressSetting() {
  DefineCustomBoolVariable("coa.progress", "Sends the progress of scans, enrichment and induction as notices.", nullptr,
                           &sendsProgress, false, PGC_USERSET, 0, nullptr, nullptr, nullptr);
}

}  // namespace coa::pg
