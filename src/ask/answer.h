#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "ask/database.h"
#include "ask/graph/graph.h"
#include "reader/reader.h"

namespace coa::ask {

enum class Status : std::uint8_t { Answered, Clarify, NoAnswer };

struct Step {
  std::string step;
  std::string status;  // "ok", "ambiguous", "declined", "failed" or "skipped".
  double milliseconds = 0;
  std::string detail;
  std::vector<std::string> choices;
};

// A passage of a document. Its number is its position among the answer's citations, from 1.
struct Citation {
  std::string document;
  int chunk = 0;
  std::optional<std::string> heading;
  std::optional<int> page;
  std::string text;
  std::string quote;
  double score = 0;
  double relevance = 0;   // How much of the question it covers, from 0 to 1.
  double similarity = 0;  // The cosine of their embeddings, if there are any.
};

// What one route makes of a question, and in the end what the caller gets.
struct Answer {
  std::string route;  // "verified", or the name of a strategy.
  Status status = Status::NoAnswer;
  std::string sentence;
  std::string reading;
  std::optional<int> tier;
  double confidence = 0;
  std::string rationale;
  std::vector<std::string> choices;
  std::vector<std::string> unknownWords;
  bool endsTier = false;  // Another route of this tier could only answer by guessing.

  std::optional<std::string> sql;
  std::optional<std::string> sparql;
  std::vector<base::ResultColumn> columns;
  std::vector<reader::ResultColumn> meanings;  // Of the columns, where the route knows.
  std::optional<Rows> result;                  // Unset when nothing ran.
  std::function<std::string(const Rows&)> sayResult;
  std::optional<std::string> chart;  // A route may set it, less its data.
  std::vector<Citation> citations;
  std::optional<Graph> graph;
  bool partial = false;
};

// After an error it still tells how far the question got.
struct Outcome {
  Answer answer;
  std::vector<Step> trace;
};

// Who asked what, for the logs.
struct LogEntry {
  std::string role;
  std::string question;
  std::optional<std::string> namespaceName;
  std::optional<std::int64_t> version;
  std::optional<std::string> sqlState;  // Set when the question ended in an error.
  std::chrono::steady_clock::time_point start = std::chrono::steady_clock::now();
};

std::string_view nameOf(Status status);

std::string columnsJson(const Answer& answer);
std::string rowsJson(const Rows& result);
std::string citationsJson(const Answer& answer);
std::string traceJson(const std::vector<Step>& trace);
// One line, whatever the question holds.
std::string logJson(const LogEntry& entry, const Answer& answer);

}  // namespace coa::ask
