// The parts of a scan that read rows.

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/exec/sampled_rows.h"
#include "pg/jobs/progress.h"
#include "scan/steps.h"

namespace coa::pg {

COA_FUNCTION(coa_survey) {
  SampledRows source;
  const auto report = [](const char* stage, std::size_t done, std::size_t total) {
    reportProgress(stage, static_cast<std::int64_t>(done), static_cast<std::int64_t>(total));
  };
  return textArrayDatum(scan::surveyFromJson(requiredText(fcinfo, 0, "input"), PG_GETARG_INT32(1), source, report));
}

COA_FUNCTION(coa_weigh_join) {
  SampledRows source;
  const std::optional<std::string> weight = scan::weighJoinFromJson(
      requiredText(fcinfo, 0, "input"),
      {PG_GETARG_INT64(1), textArray(fcinfo, 2), PG_GETARG_INT64(3), textArray(fcinfo, 4)}, source);
  return weight ? jsonbDatum(*weight) : nullResult(fcinfo);
}

}  // namespace coa::pg
