#include "pg/exec/question_session.h"

#include <algorithm>

#include "ask/tokens.h"
#include "pg/bridge/errors.h"
#include "pg/exec/deadline.h"

namespace coa::pg {
namespace {

std::string presentOf(const ask::Options& options) {
  std::string now = canonicalTimestamp(options.now.value_or("now"), "now");
  if (!ask::startsWithDate(now) || now.ends_with("BC")) {
    throw base::Error(sqlstate::kInvalidParameterValue, "option \"now\" must be in the years 1 to 9999");
  }
  return now;
}

// A little before the statement is cancelled, so that a slow model still leaves time for an answer that says so.
llm::Deadline deadlineForModels(const ask::Options& options) {
  constexpr int kLongestMargin = 500;
  if (!options.timeoutMilliseconds) {
    return std::nullopt;
  }
  const int timeout = *options.timeoutMilliseconds;
  return ask::Clock::now() + std::chrono::milliseconds(timeout - std::min(timeout / 5, kLongestMargin));
}

void sendStep(const ask::Step& step) {
  report(NOTICE, base::Error(sqlstate::kSuccessfulCompletion, step.step + ": " + step.status).withDetail(step.detail));
}

}  // namespace

QuestionSession::QuestionSession(const VersionPointer& version, const ask::Options& options)
    : zone_(options.timeZone),
      database_(version),
      session_{keptWith<ask::Knowledge>(version), database_, presentOf(options), deadlineForModels(options),
               options.progress ? sendStep : nullptr} {}

void withinTimeout(const ask::Options& options, const std::function<void()>& work) {
  options.timeoutMilliseconds ? runWithDeadline(*options.timeoutMilliseconds, work) : work();
}

}  // namespace coa::pg
