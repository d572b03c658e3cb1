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
std::optional<std::string> rowsJson(const Answer& answer) {
  if (!answer.rows) {
    return std::nullopt;
  }
  std::string list;
  for (const base::ResultRow& row : *answer.rows) {
    list += (list.empty() ? "" : ",") + row.json;
  }
  return "[" + list + "]";
}

std::string traceJson(const Answer& answer) {
  OrderedJson steps = OrderedJson::array();
  for (const Step& step : answer.trace) {
    steps.push_back({{"step", step.step},
                     {"status", step.status},
                     {"duration_ms", std::round(step.milliseconds * 1000) / 1000},
                     {"detail", step.detail}});
  }
  return steps.dump();
}

std::string logJson(const LogEntry& entry, const Answer& answer) {
  const OrderedJson line = {{"role", entry.role},
                            {"namespace", valueOrNull(entry.namespaceName)},
                            {"version", valueOrNull(entry.version)},
                            {"question", entry.question},
                            {"status", entry.sqlState ? "error" : nameOf(answer.status)},
                            {"sqlstate", valueOrNull(entry.sqlState)},
                            {"reading", answer.reading},
                            {"sql", valueOrNull(answer.sql)}};
  return line.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

}  // namespace coa::ask
