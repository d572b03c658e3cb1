#include "pg/exec/question_records.h"

#include "ask/limits.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"

extern "C" {
#include <access/xact.h>
#include <utils/guc.h>
}

namespace coa::pg {
namespace {

constexpr std::string_view kReadOnlyTransaction = "25006";

bool keepsQuestionLog = true;

bool transactionCanWrite() { return !XactReadOnly && !IsInParallelMode(); }

}  // namespace

void logQuestion(const ask::LogEntry& entry, const ask::Answer& answer) {
  const std::string line = ask::logJson(entry, answer);
  guarded([&] {
    ereport(LOG_SERVER_ONLY, errmsg_internal("coa.ask: %s", line.c_str()), errhidestmt(true), errhidecontext(true));
  });
  if (keepsQuestionLog && !entry.sqlState && transactionCanWrite()) {
    writeAsOwner("SELECT coa_internal.log_question($1::jsonb)", {line});
  }
}

void defineQuestionLogSetting() {
  DefineCustomBoolVariable("coa.log_questions", "Keeps each question of coa.ask in the view coa.question_log.",
                           "The server log gets them either way.", &keepsQuestionLog, true, PGC_SUSET, 0, nullptr,
                           nullptr, nullptr);
}

std::vector<ask::Turn> turnsOf(std::int64_t conversation, const std::string& namespaceName) {
  std::vector<ask::Turn> turns;
  for (const TextRow& row :
       queryAsOwner("SELECT * FROM coa_internal.latest_turns($1::bigint, $2, $3::integer)",
                    {std::to_string(conversation), namespaceName, std::to_string(limits::kHistoryTurns)})) {
    turns.push_back({*row[0], row[1].value_or("")});
  }
  return turns;
}

void storeTurn(std::int64_t conversation, const ask::LogEntry& entry, const ask::Answer& answer) {
  if (!transactionCanWrite()) {
    report(WARNING, base::Error(kReadOnlyTransaction,
                                "the question was not added to conversation " + std::to_string(conversation))
                        .withDetail("The transaction is read-only.")
                        .withHint("Pass earlier questions in the option \"history\" instead."));
    return;
  }
  writeAsOwner("SELECT coa_internal.add_turn($1::bigint, $2::jsonb, $3)",
               {std::to_string(conversation), ask::logJson(entry, answer), answer.sentence});
}

}  // namespace coa::pg
