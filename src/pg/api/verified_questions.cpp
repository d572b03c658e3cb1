// coa.verify_question and coa.evaluate.

#include "ask/verified/evaluation.h"
#include "ask/verified/verify.h"
#include "pg/bridge/identity.h"
#include "pg/bridge/options.h"
#include "pg/catalog/owner_query.h"
#include "pg/catalog/version.h"
#include "pg/exec/question_session.h"
#include "pg/exec/result_rows.h"
#include "review/proposed_version.h"

namespace coa::pg {
namespace {

// Against the current version, with the change if there is one.
std::vector<ask::Verdict> evaluateChange(const VersionPointer& version, const std::optional<TextRow>& change,
                                         const ask::Options& options) {
  if (version->names(ask::kVerifiedQuestionItem).empty()) {
    return {};
  }
  const QuestionSession current(version, options);
  if (!change) {
    return ask::evaluate(current.session(), nullptr, options);
  }
  const QuestionSession proposed(std::make_shared<const review::ProposedVersion>(version, change->at(0).value_or("[]"),
                                                                                 change->at(1).value_or("[]")),
                                 options);
  return ask::evaluate(current.session(), &proposed.session(), options);
}

// A regression suite has to give the same result twice, so no model is asked unless the caller names a strategy.
ask::Options evaluationOptions(std::optional<std::string_view> json) {
  return ask::parseOptions(json.value_or("null"), {.strategies = {ask::Strategy::Reader}});
}

}  // namespace

COA_FUNCTION(coa_verify_question) {
  const std::string question(requiredText(fcinfo, 0, "question"));
  const std::string query(requiredText(fcinfo, 1, "query"));
  checkOptions(fcinfo, 2, {});
  const VersionPointer version = openVersion(optionalText(fcinfo, 3), AccessLevel::Steward);
  const QuestionSession call(version, {});
  writeAsOwner("SELECT coa_internal.save_verified_question($1::jsonb, $2)",
               {ask::upsertOf(ask::verify(question, query, call.session())), version->info().namespaceName});
  return 0;
}

COA_FUNCTION(coa_question_key) {
  return textDatum(ask::itemNameOf(ask::SavedQuestion(std::string(requiredText(fcinfo, 0, "question")))));
}

COA_FUNCTION(coa_evaluate) {
  ResultRows result(fcinfo);
  checkOptions(fcinfo, 1, {"now", "strategy", "time_zone", "timeout_ms"});
  const ask::Options options = evaluationOptions(optionalJson(fcinfo, 1));
  const VersionPointer version = openVersion(optionalText(fcinfo, 2), AccessLevel::Steward);
  std::optional<TextRow> change;
  if (!PG_ARGISNULL(0)) {
    change = queryAsOwner(
                 "SELECT upserts, removals"
                 " FROM coa_internal.find_proposal(coa_internal.open_namespace($1, 'steward'), $2::bigint)",
                 {version->info().namespaceName, std::to_string(PG_GETARG_INT64(0))})
                 .at(0);
  }
  withinTimeout(options, [&] {
    for (const ask::Verdict& verdict : evaluateChange(version, change, options)) {
      result.addTexts({verdict.question, verdict.status, verdict.detail, verdict.unaided});
    }
  });
  return 0;
}

COA_FUNCTION(coa_regressions) {
  ResultRows result(fcinfo);
  const VersionPointer version = openVersion(optionalText(fcinfo, 0), AccessLevel::Steward);
  const TextRow change = {std::optional<std::string>(optionalJson(fcinfo, 1)),
                          std::optional<std::string>(optionalJson(fcinfo, 2))};
  const RoleScope asCaller(RoleScope::As::Caller);
  for (const ask::Verdict& verdict : evaluateChange(version, change, evaluationOptions(std::nullopt))) {
    if (verdict.isRegression) {
      result.addTexts({verdict.question, "Verified question \"" + verdict.question + "\" would be " + verdict.status +
                                             ". " + verdict.detail});
    }
  }
  return 0;
}

}  // namespace coa::pg
