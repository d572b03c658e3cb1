#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ask/answer.h"
#include "ask/options.h"

// What is kept of questions: the logs, and stored conversations.
namespace coa::pg {

// To the server log, and to the table if the transaction can write and the question did not end in an error.
void logQuestion(const ask::LogEntry& entry, const ask::Answer& answer);
void setUpQuestionLog();

// The latest turns, oldest first. Another role's conversation does not exist.
std::vector<ask::Turn> turnsOf(std::int64_t conversation, const std::string& namespaceName);
// Warns where the transaction cannot write.
void storeTurn(std::int64_t conversation, const ask::LogEntry& entry, const ask::Answer& answer);

}  // namespace coa::pg
