// coa.ask.

#include "ask/ask.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/limits.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/version.h"
#include "pg/exec/caps.h"
#include "pg/exec/question_records.h"
#include "pg/exec/question_session.h"
#include "text/clip.h"

extern "C" {
#include <access/htup_details.h>
#include <funcapi.h>
#include <miscadmin.h>
}

namespace coa::pg {
namespace {

void answerQuestion(FunctionCallInfo fcinfo, std::string_view question, ask::LogEntry& entry, ask::Outcome& outcome) {
  ask::Options options = ask::parseOptions(optionalJson(fcinfo, 1).value_or("null"));
  withinTimeout(options, [&] {
    const VersionPointer version = openVersion(optionalText(fcinfo, 2), AccessLevel::Reader);
    entry.namespaceName = version->info().namespaceName;
    entry.version = version->info().number;
    if (options.conversation) {
      options.history = turnsOf(*options.conversation, *entry.namespaceName);
    }
    // An answer is cut short at the cap on rows, and says so.
    Caps caps = limitsOf(*version).caps;
    options.maxRows = std::min<std::size_t>(options.maxRows, std::exchange(caps.rows, {}).value_or(INT64_MAX));
    const QuestionSession call(version, options);
    withinCaps(caps, [&] { ask::ask(question, options, call.session(), outcome); });
  });
  if (options.conversation) {
    storeTurn(*options.conversation, entry, outcome.answer);
  }
}

Datum answerDatum(FunctionCallInfo fcinfo, const ask::Outcome& outcome, std::int64_t version) {
  using Field = std::optional<Datum>;
  const ask::Answer& answer = outcome.answer;
  const std::array fields = {
      Field(textDatum(ask::nameOf(answer.status))),
      Field(textDatum(answer.sentence)),
      Field(textDatum(answer.reading)),
      answer.tier ? Field(Int32GetDatum(*answer.tier)) : Field(),
      Field(Float8GetDatum(answer.confidence)),
      Field(textDatum(answer.rationale)),
      Field(jsonbDatum(ask::columnsJson(answer))),
      answer.result ? Field(jsonbDatum(ask::rowsJson(*answer.result))) : Field(),
      answer.sql ? Field(textDatum(*answer.sql)) : Field(),
      answer.sparql ? Field(textDatum(*answer.sparql)) : Field(),
      Field(jsonbDatum(ask::citationsJson(answer))),
      answer.graph ? Field(jsonbDatum(ask::graphJson(*answer.graph))) : Field(),
      answer.chart ? Field(jsonbDatum(*answer.chart)) : Field(),
      Field(BoolGetDatum(answer.partial)),
      Field(Int64GetDatum(version)),
      Field(jsonbDatum(ask::traceJson(outcome.trace))),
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
                      .question = std::string(text::firstBytes(question, kLongestLoggedQuestion))};
  ask::Outcome outcome;
  try {
    answerQuestion(fcinfo, question, entry, outcome);
  } catch (const base::Error& error) {
    entry.sqlState = error.sqlState();
    logQuestion(entry, outcome.answer);
    throw;
  } catch (const ServerError& error) {
    entry.sqlState = unpack_sql_state(error.data()->sqlerrcode);
    logQuestion(entry, outcome.answer);
    throw;
  }
  logQuestion(entry, outcome.answer);
  return answerDatum(fcinfo, outcome, entry.version.value_or(0));
}

}  // namespace coa::pg
