#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/sql_runner.h"

namespace coa::ask {

enum class Status : std::uint8_t { Answered, Clarify, NoAnswer };

struct Step {
  std::string step;
  std::string status;  // "ok", "ambiguous", "declined" or "skipped".
  double milliseconds = 0;
  std::string detail;
};

struct Answer {
  Status status = Status::NoAnswer;
  std::string sentence;
  std::string reading;
  std::optional<int> tier;
  double confidence = 0;
  std::string rationale;
  std::optional<std::string> sql;
  std::vector<base::ResultColumn> columns;
  std::optional<std::vector<base::ResultRow>> rows;  // Unset when nothing ran.
  bool partial = false;
  std::vector<Step> trace;
};

// Who asked what, for the server log.
struct LogEntry {
  std::string role;
  std::string question;
  std::optional<std::string> namespaceName;
  std::optional<std::int64_t> version;
  std::optional<std::string> sqlState;  // Set when the question ended in an error.
};

std::string_view nameOf(Status status);

std::string columnsJson(const Answer& answer);
std::optional<std::string> rowsJson(const Answer& answer);
std::string traceJson(const Answer& answer);
// One line, whatever the question holds.
std::string logJson(const LogEntry& entry, const Answer& answer);

}  // namespace coa::ask
