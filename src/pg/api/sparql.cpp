// coa.sparql, coa.sparql_rows, coa.sparql_to_sql and coa.explain.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/bridge/options.h"
#include "pg/exec/caps.h"
#include "pg/exec/receivers.h"
#include "pg/exec/result_rows.h"
#include "pg/exec/sparql_parameters.h"
#include "pg/exec/sparql_planner.h"

namespace coa::pg {
namespace {

// For a call with the arguments (query, params, options, namespace). No columns means JSON.
void runSparql(FunctionCallInfo fcinfo, ReturnSetInfo& result, TupleDesc columns) {
  const std::string_view text = requiredText(fcinfo, 0, "query");
  checkOptions(fcinfo, 2, {});
  const VersionPointer version = openForSparql(optionalText(fcinfo, 3));
  withinCaps(limitsOf(*version).caps, [&] {
    sparql::Query query = parseIn(*version, text);
    rewrite::Request request{
        query, text, {}, columns != nullptr ? rewrite::ResultForm::Typed : rewrite::ResultForm::Json};
    if (!PG_ARGISNULL(1)) {
      request.parameters = addParameters(PG_GETARG_DATUM(1), query);
    }
    const BoundPlan bound = planSparql(version, std::move(request), columns);
    bound.plan->statement.run(bound.parameters,
                              columns != nullptr ? rowReceiver(result) : jsonReceiver(result, bound.plan->variables));
  });
}

}  // namespace

COA_FUNCTION(coa_sparql) {
  runSparql(fcinfo, beginResult(fcinfo), nullptr);
  return 0;
}

COA_FUNCTION(coa_sparql_rows) {
  const auto* call = reinterpret_cast<ReturnSetInfo*>(fcinfo->resultinfo);
  if (call == nullptr || call->expectedDesc == nullptr) {
    throw base::Error(sqlstate::kFeatureNotSupported, "coa.sparql_rows needs a column definition list")
        .withHint("Write SELECT * FROM coa.sparql_rows(...) AS t(name text, total numeric), or use coa.sparql.");
  }
  ReturnSetInfo& result = beginResult(fcinfo);
  runSparql(fcinfo, result, result.setDesc);
  return 0;
}

COA_FUNCTION(coa_sparql_to_sql) {
  const std::string_view text = requiredText(fcinfo, 0, "query");
  checkOptions(fcinfo, 1, {});
  const VersionPointer version = openForSparql(optionalText(fcinfo, 2));
  const sparql::Query query = parseIn(*version, text);
  return textDatum(standaloneSql(version, {query, text}));
}

COA_FUNCTION(coa_explain) {
  ResultRows rows(fcinfo);
  const std::string_view text = requiredText(fcinfo, 0, "query");
  checkOptions(fcinfo, 1, {});
  const VersionPointer version = openForSparql(optionalText(fcinfo, 2));
  const sparql::Query query = parseIn(*version, text);
  for (const relational::Remark& remark : explainSparql(version, {query, text})) {
    rows.addTexts({remark.kind, remark.subject.empty() ? std::nullopt : std::optional(remark.subject), remark.detail});
  }
  return 0;
}

}  // namespace coa::pg
