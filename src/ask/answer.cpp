#include "ask/answer.h"

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

namespace coa::ask {
namespace {

using OrderedJson = nlohmann::ordered_json;

template <class Value>
OrderedJson valueOrNull(const std::optional<Value>& value) {
  return value ? OrderedJson(*value) : OrderedJson();
}

double roundedTime(double milliseconds) { return std::round(milliseconds * 1000) / 1000; }

std::string oneLine(const OrderedJson& value) {
  return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace

std::string_view nameOf(Status status) {
  constexpr std::array<std::string_view, 3> kNames = {"answered", "clarify", "no_answer"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string columnsJson(const Answer& answer) {
  OrderedJson columns = OrderedJson::array();
  for (const base::ResultColumn& column : answer.columns) {
    columns.push_back({{"name", column.name}, {"type", column.type}});
  }
  return columns.dump();
}

// Joined as text, since a numeric would lose digits as a double.
std::string rowsJson(const Rows& result) {
  std::string list;
  for (const base::ResultRow& row : result.rows) {
    list += (list.empty() ? "" : ",") + row.json;
  }
  return "[" + list + "]";
}

std::string citationsJson(const Answer& answer) {
  OrderedJson list = OrderedJson::array();
  for (const Citation& citation : answer.citations) {
    list.push_back({{"id", list.size() + 1},
                    {"document", citation.document},
                    {"chunk", citation.chunk},
                    {"heading", valueOrNull(citation.heading)},
                    {"page", valueOrNull(citation.page)},
                    {"text", citation.text},
                    {"quote", citation.quote},
                    {"score", citation.score}});
  }
  return oneLine(list);
}

std::string traceJson(const std::vector<Step>& trace) {
  OrderedJson steps = OrderedJson::array();
  for (const Step& step : trace) {
    steps.push_back({{"step", step.step},
                     {"status", step.status},
                     {"duration_ms", roundedTime(step.milliseconds)},
                     {"detail", step.detail}});
    if (!step.choices.empty()) {
      steps.back()["choices"] = step.choices;
    }
  }
  return oneLine(steps);
}

std::string logJson(const LogEntry& entry, const Answer& answer) {
  const std::chrono::duration<double, std::milli> elapsed = std::chrono::steady_clock::now() - entry.start;
  return oneLine({{"role", entry.role},
                  {"namespace", valueOrNull(entry.namespaceName)},
                  {"version", valueOrNull(entry.version)},
                  {"question", entry.question},
                  {"status", entry.sqlState ? "error" : nameOf(answer.status)},
                  {"sqlstate", valueOrNull(entry.sqlState)},
                  {"tier", valueOrNull(answer.tier)},
                  {"route", answer.route},
                  {"confidence", answer.confidence},
                  {"reading", answer.reading},
                  {"sql", valueOrNull(answer.sql)},
                  {"sparql", valueOrNull(answer.sparql)},
                  {"unknown_words", answer.unknownWords},
                  {"duration_ms", roundedTime(elapsed.count())}});
}

}  // namespace coa::ask
