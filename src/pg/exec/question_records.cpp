#include "pg/exec/question_records.h"

#include "ask/limits.h"
#include "pg/bridge/errors.h"
#include "pg/catalog/owner_query.h"

extern "C" {
#include <access/xact.h>
#include <access/xlog.h>
#include <utils/guc.h>
}

namespace coa::pg {
namespace {

constexpr std::string_view kReadOnlyTransaction = "25006";

bool keepsQuestionLog = true;

bool transactionCanWrite() { return !XactReadOnly && !IsInParallelMode(); }

// Where the transaction's WAL ended after its last row of the log, if it had written nothing else by then.
XLogRecPtr endOfLogRows = InvalidXLogRecPtr;

bool wroteOnlyLogRows() { return endOfLogRows != InvalidXLogRecPtr && XactLastRecEnd == endOfLogRows; }

// The table is best effort, so a transaction that only asked waits for no disk and no synchronous standby.
void relaxCommit(XactEvent event, void* /*argument*/) {
  if (event == XACT_EVENT_PRE_COMMIT && wroteOnlyLogRows()) {
    set_config_option("synchronous_commit", "off", PGC_USERSET, PGC_S_SESSION, GUC_ACTION_LOCAL, true, 0, false);
  }
}

void insertLogRow(const std::string& line) {
  const bool isOnlyWrite = !TransactionIdIsValid(GetTopTransactionIdIfAny()) || wroteOnlyLogRows();
  writeAsOwner("SELECT coa_internal.log_question($1::jsonb)", {line});
  endOfLogRows = isOnlyWrite ? XactLastRecEnd : InvalidXLogRecPtr;
}

}  // namespace

void logQuestion(const ask::LogEntry& entry, const ask::Answer& answer) {
  const std::string line = ask::logJson(entry, answer);
  guarded([&] {
    ereport(LOG_SERVER_ONLY, errmsg_internal("coa.ask: %s", line.c_str()), errhidestmt(true), errhidecontext(true));
  });
  if (keepsQuestionLog && !entry.sqlState && transactionCanWrite()) {
    insertLogRow(line);
  }
}

void setUpQuestionLog() {
  RegisterXactCallback(relaxCommit, nullptr);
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
