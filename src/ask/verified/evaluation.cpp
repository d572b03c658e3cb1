#include "ask/verified/evaluation.h"

#include "ask/ask.h"
#include "ask/limits.h"
#include "ask/query/checked_query.h"
#include "ask/results.h"

namespace coa::ask {
namespace {

// A verified question under one version.
struct Trial {
  std::string fault;
  std::string denial;
  std::string sql;
  Rows result;
  std::string unaided;
};

std::string unaidedAnswer(const SavedQuestion& saved, const Rows& expected, const Session& session,
                          const Options& options) {
  Outcome outcome;
  try {
    ask(saved.question, options, session, outcome);
  } catch (const base::Error&) {
    return "declines";
  }
  if (!outcome.answer.result) {
    return "declines";
  }
  return sameRows(*outcome.answer.result, expected, Columns::MayBeMore) ? "agrees" : "differs";
}

Trial tryUnder(const SavedQuestion& saved, const Session& session, const Options& options, const Trial* earlier) {
  Trial trial;
  try {
    const Statement statement = checkQuery(saved.query, session, options.now).statement;
    trial.sql = statement.sql;
    trial.result = earlier != nullptr && earlier->fault.empty() && earlier->denial.empty() && earlier->sql == trial.sql
                       ? earlier->result
                       : session.database.run(statement, limits::kComparedRows, std::nullopt).value();
  } catch (const BadQuery& fault) {
    trial.fault = messageWithDetail(fault);
    return trial;
  } catch (const base::Error& error) {
    if (error.sqlState() != sqlstate::kInsufficientPrivilege) {
      throw;
    }
    trial.denial = error.message();
    return trial;
  }
  trial.unaided = trial.result.more ? "" : unaidedAnswer(saved, trial.result, session, options);
  return trial;
}

Verdict verdictOn(const Trial& before, const Trial& after) {
  if (!after.fault.empty()) {
    return {.status = "broken", .detail = after.fault, .isRegression = before.fault.empty()};
  }
  if (!before.denial.empty() || !after.denial.empty()) {
    return {.status = "skipped", .detail = after.denial.empty() ? before.denial : after.denial};
  }
  Verdict verdict{.status = "passed",
                  .detail = "It gives " + std::string(after.result.more ? "over " : "") +
                            counted(after.result.rows.size(), "row") + "."};
  if (!after.unaided.empty()) {
    verdict.unaided = after.unaided;
  }
  if (!before.fault.empty()) {
    verdict.detail = "It does not run under the current version.";
  } else if (before.sql != after.sql && before.result.more && after.result.more) {
    verdict.status = "skipped";
    verdict.detail = "Its SQL changes, and it has too many rows to compare.";
  } else if (before.sql != after.sql && !sameRows(before.result, after.result, Columns::Same)) {
    verdict.status = "changed";
    verdict.detail = "Its " + counted(before.result.rows.size(), "row") + " would become " +
                     counted(after.result.rows.size(), "other row") + ".";
  } else if (before.unaided == "agrees" && after.unaided == "differs") {
    verdict.status = "changed";
    verdict.detail = "Its query gives the same rows, but the same words in another question would be misread.";
  }
  verdict.isRegression = verdict.status == "changed";
  return verdict;
}

}  // namespace

std::vector<Verdict> evaluate(const Session& current, const Session* proposed, Options options) {
  options.usesVerified = false;
  options.maxRows = limits::kComparedRows;
  std::vector<Verdict> verdicts;
  for (const SavedQuestion& saved : current.knowledge.savedQuestions()) {
    const Trial before = tryUnder(saved, current, options, nullptr);
    verdicts.push_back(verdictOn(before, proposed != nullptr ? tryUnder(saved, *proposed, options, &before) : before));
    verdicts.back().question = saved.question;
  }
  return verdicts;
}

}  // namespace coa::ask
