// coa.ask.

#include "ask/ask.h"

#include <array>
#include <map>
#include <memory>

#include "base/limits.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/live_catalog.h"
#include "pg/catalog/version.h"
#include "pg/exec/caller_runner.h"
#include "pg/exec/clock.h"
#include "pg/exec/deadline.h"

extern "C" {
#include <access/htup_details.h>
#include <funcapi.h>
#include <miscadmin.h>
}

namespace coa::pg {
namespace {

// Kept for as long as the version is open. The caller must hold the version while it uses the result.
ask::Knowledge& knowledgeOf(const std::shared_ptr<const base::Version>& version) {
  static std::map<std::weak_ptr<const base::Version>, ask::Knowledge, std::owner_less<>> known;
  std::erase_if(known, [](const auto& entry) { return entry.first.expired(); });
  return known.try_emplace(version, *version).first->second;
}

void sendProgress(const ask::Step& step) {
  constexpr std::string_view kSuccessfulCompletion = "00000";
  report(NOTICE, base::Error(kSuccessfulCompletion, step.step + ": " + step.status).withDetail(step.detail));
}

void writeLog(const ask::LogEntry& entry, const ask::Answer& answer) {
  const std::string line = ask::logJson(entry, answer);
  guarded([&] {
    ereport(LOG_SERVER_ONLY, errmsg_internal("coa.ask: %s", line.c_str()), errhidestmt(true), errhidecontext(true));
  });
}

void answerQuestion(FunctionCallInfo fcinfo, std::string_view question, ask::LogEntry& entry, ask::Answer& answer) {
  ask::Options options = ask::parseOptions(optionalJson(fcinfo, 1).value_or("null"));
  const auto work = [&] {
    const auto version = openVersion(optionalText(fcinfo, 2), AccessLevel::Reader);
    entry.namespaceName = version->info().namespaceName;
    entry.version = version->info().number;
    const TimeZoneScope zone(options.timeZone);
    if (options.now) {
      options.now = canonicalTimestamp(*options.now, "now");
    }
    LiveCatalog catalog(false);
    CallerRunner runner;
    ask::ask(question, options, knowledgeOf(version), {catalog, runner, options.progress ? sendProgress : nullptr},
             answer);
  };
  if (options.timeoutMilliseconds) {
    runWithDeadline(*options.timeoutMilliseconds, work);
  } else {
    work();
  }
}

Datum answerDatum(FunctionCallInfo fcinfo, const ask::Answer& answer, std::int64_t version) {
  using Field = std::optional<Datum>;
  const std::optional<std::string> rows = ask::rowsJson(answer);
  const std::array fields = {
      Field(textDatum(ask::nameOf(answer.status))),
      Field(textDatum(answer.sentence)),
      Field(textDatum(answer.reading)),
      answer.tier ? Field(Int32GetDatum(*answer.tier)) : Field(),
      Field(Float8GetDatum(answer.confidence)),
      Field(textDatum(answer.rationale)),
      Field(jsonbDatum(ask::columnsJson(answer))),
      rows ? Field(jsonbDatum(*rows)) : Field(),
      answer.sql ? Field(textDatum(*answer.sql)) : Field(),
      Field(),                  // sparql: a metric goes straight to SQL.
      Field(jsonbDatum("[]")),  // citations
      Field(),                  // graph
      Field(),                  // chart: one row of numbers needs no picture.
      Field(BoolGetDatum(answer.partial)),
      Field(Int64GetDatum(version)),
      Field(jsonbDatum(ask::traceJson(answer))),
  };
  std::array<Datum, fields.size()> values{};
  std::array<bool, fields.size()> nulls{};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    values.at(i) = fields.at(i).value_or(0);
    nulls.at(i) = !fields.at(i);
  }
  return guarded([&] {
    TupleDesc descriptor = nullptr;
    if (get_call_result_type(fcinfo, nullptr, &descriptor) != TYPEFUNC_COMPOSITE ||
        descriptor->natts != static_cast<int>(values.size())) {
      elog(ERROR, "type coa.answer does not match the library");
    }
    return HeapTupleGetDatum(heap_form_tuple(descriptor, values.data(), nulls.data()));
  });
}

}  // namespace

// A set of exactly one row, which the executor lets a function return as a plain value.
COA_FUNCTION(coa_ask) {
  constexpr std::size_t kLongestLoggedQuestion = 4 * limits::kQuestionCharacters;
  const std::string_view question = requiredText(fcinfo, 0, "question");
  ask::LogEntry entry{.role = guarded([] { return GetUserNameFromId(GetUserId(), false); }),
                      .question = std::string(question.substr(0, kLongestLoggedQuestion))};
  ask::Answer answer;
  try {
    answerQuestion(fcinfo, question, entry, answer);
  } catch (const base::Error& error) {
    entry.sqlState = error.sqlState();
    writeLog(entry, answer);
    throw;
  } catch (const ServerError& error) {
    entry.sqlState = unpack_sql_state(error.data()->sqlerrcode);
    writeLog(entry, answer);
    throw;
  }
  writeLog(entry, answer);
  return answerDatum(fcinfo, answer, entry.version.value_or(0));
}

}  // namespace coa::pg
