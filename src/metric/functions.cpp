#include "metric/functions.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "base/error.h"
#include "sqltext/tokens.h"

namespace coa::metric {
namespace {

using sqltext::Node;
using sqltext::NodeKind;

struct MetricFunction {
  std::string_view name;
  std::size_t least;
  std::size_t most;
  std::string_view arguments;
};

constexpr std::array<MetricFunction, 14> kMetricFunctions = {{
    {"filtered", 2, 2, "metric, condition"},
    {"timed", 2, 2, "metric, time column"},
    {"fill_periods", 1, 1, "metric"},
    {"cumulative", 1, 2, "metric"},
    {"rolling", 2, 3, "metric, '7 days'"},
    {"period_to_date", 2, 3, "metric, 'month'"},
    {"previous", 1, 2, "metric, '1 year'"},
    {"at_start", 2, 2, "metric, 'month'"},
    {"total", 1, SIZE_MAX, "metric"},
    {"share", 1, SIZE_MAX, "metric"},
    {"at_last", 1, SIZE_MAX, "aggregate, time column, columns"},
    {"at_first", 1, SIZE_MAX, "aggregate, time column, columns"},
    {"conversions", 3, 4, "first metric, later metric, column, '7 days'"},
    {"conversion_rate", 3, 4, "first metric, later metric, column, '7 days'"},
}};

// A string, with or without "interval" before it, or a bare word.
const std::string& wordAt(const Node& call, std::size_t position) {
  const Node& given = call.arguments[position];
  const Node& word = given.kind == NodeKind::Cast ? given.arguments[0] : given;
  if (word.kind != NodeKind::String && (word.kind != NodeKind::Name || word.name.size() != 1)) {
    throw base::Error(sqlstate::kInvalidParameterValue,
                      "argument " + std::to_string(position + 1) + " of " + call.text + " must be a string")
        .withHint("Write a length of time like '7 days', and a grain like 'month'.");
  }
  return word.kind == NodeKind::String ? word.text : word.name[0];
}

Window::Pick pickAt(const Node& call, std::size_t position) {
  const std::string word = position < call.arguments.size() ? sqltext::folded(wordAt(call, position)) : "last";
  if (word != "last" && word != "first" && word != "earliest" && word != "average") {
    throw base::Error(sqlstate::kInvalidParameterValue, call.text + " cannot take \"" + word + "\"")
        .withHint("The value of a period is that of its 'last', 'first' or 'earliest' day, or their 'average'.");
  }
  if (word == "earliest") {
    return Window::Pick::Earliest;
  }
  return word == "last" ? Window::Pick::Last : (word == "first" ? Window::Pick::First : Window::Pick::Average);
}

}  // namespace

bool isMetricTime(const Node& node) {
  return node.kind == NodeKind::Name && node.name.size() == 1 && node.name[0] == kMetricTime;
}

bool mentionsMetricTime(const Node& node) {
  base::checkpoint();
  return isMetricTime(node) || std::ranges::any_of(node.arguments, mentionsMetricTime);
}

bool isMetricFunction(const Node& node) {
  return node.kind == NodeKind::Call && std::ranges::count(kMetricFunctions, node.text, &MetricFunction::name) > 0;
}

std::vector<std::string> metricFunctionNames() {
  std::vector<std::string> names;
  names.reserve(kMetricFunctions.size());
  for (const MetricFunction& function : kMetricFunctions) {
    names.emplace_back(function.name);
  }
  return names;
}

bool readsOtherRows(const Node& node) {
  return node.kind == NodeKind::Call && (node.text == "per" || node.text == "has");
}

void checkArguments(const Node& call, std::size_t least, std::size_t most, const std::string& usage) {
  if (call.arguments.size() < least || call.arguments.size() > most || call.distinct) {
    throw base::Error(sqlstate::kUndefinedFunction, "wrong arguments for " + call.text)
        .withHint("Write " + usage + ".");
  }
}

void checkMetricFunction(const Node& call) {
  const MetricFunction& function = *std::ranges::find(kMetricFunctions, call.text, &MetricFunction::name);
  checkArguments(call, function.least, function.most, call.text + "(" + std::string(function.arguments) + ")");
}

Span spanAt(const Node& call, std::size_t position, bool mayBeNegative) {
  const std::string& word = wordAt(call, position);
  const std::optional<Grain> grain = findGrain(word);
  const Span span = grain ? lengthOf(*grain) : spanFrom(word);
  if (mayBeNegative ? span == Span() : !span.isPositive()) {
    throw base::Error(sqlstate::kInvalidParameterValue, call.text + " cannot take the length of time \"" + word + "\"");
  }
  return span;
}

Window windowOf(const Node& call) {
  using enum Window::Kind;
  if (call.text == "previous") {
    return {.kind = Previous, .span = call.arguments.size() > 1 ? spanAt(call, 1, true) : Span()};
  }
  if (call.text == "cumulative") {
    return {.kind = Cumulative, .pick = pickAt(call, 1)};
  }
  if (call.text == "rolling") {
    return {.kind = Rolling, .span = spanAt(call, 1, false), .pick = pickAt(call, 2)};
  }
  return {.kind = call.text == "at_start" ? AtStart : ToDate,
          .grain = grainNamed(wordAt(call, 1)),
          .pick = pickAt(call, 2)};
}

}  // namespace coa::metric
