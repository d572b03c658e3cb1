#include "ask/options.h"

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>

#include "ask/limits.h"
#include "base/error.h"
#include "base/limits.h"
#include "text/suggestion.h"
#include "text/unicode.h"
#include "text/utc_offset.h"

namespace coa::ask {
namespace {

using Json = nlohmann::json;

constexpr std::array<std::string_view, 3> kStrategyNames = {"reader", "nl_to_sql", "vkg"};

struct Given {
  const std::string& name;
  const Json& value;

  base::Error invalid(const std::string& expected) const {
    return {sqlstate::kInvalidParameterValue, "option \"" + name + "\" must be " + expected};
  }

  void checkSize(std::size_t size, std::size_t most, const std::string& unit) const {
    if (size > most) {
      throw base::Error(sqlstate::kProgramLimitExceeded,
                        "option \"" + name + "\" has more than " + std::to_string(most) + " " + unit);
    }
  }

  bool flag() const {
    if (!value.is_boolean()) {
      throw invalid("true or false");
    }
    return value;
  }

  std::string string() const {
    if (!value.is_string()) {
      throw invalid("a string");
    }
    return value;
  }

  template <class Integer>
  Integer integer(Integer least, Integer most = std::numeric_limits<Integer>::max()) const {
    if (!value.is_number_integer() || value < least || value.get<double>() > static_cast<double>(most)) {
      throw invalid("an integer from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return value;
  }
};

// One value stands for a list of one. Nothing is copied, since copying recurses into whatever was sent.
std::vector<const Json*> entriesOf(const Json& value) {
  if (!value.is_array()) {
    return {&value};
  }
  std::vector<const Json*> entries;
  for (const Json& entry : value) {
    entries.push_back(&entry);
  }
  return entries;
}

std::string stringMember(const Json& object, const char* name) {
  const auto member = object.find(name);
  return member != object.end() && member->is_string() ? member->get<std::string>() : "";
}

void readStrategy(const Given& given, Options& options) {
  options.comparesStrategies = given.value == "best";
  if (options.comparesStrategies) {
    options.strategies = Options().strategies;
    return;
  }
  const std::string expected = R"("reader", "nl_to_sql", "vkg", an array of those in order, or "best")";
  options.strategies.clear();
  for (const Json* entry : entriesOf(given.value)) {
    const auto* const name = std::ranges::find(kStrategyNames, entry->is_string() ? entry->get<std::string>() : "");
    const auto strategy = static_cast<Strategy>(name - kStrategyNames.begin());
    if (name == kStrategyNames.end() || std::ranges::count(options.strategies, strategy) > 0) {
      throw given.invalid(expected);
    }
    options.strategies.push_back(strategy);
  }
  if (options.strategies.empty()) {
    throw given.invalid(expected);
  }
}

void readMode(const Given& given, Options& options) {
  options.isAgentic = given.value == "agentic";
  if (!options.isAgentic && given.value != "standard") {
    throw given.invalid(R"("standard" or "agentic")");
  }
}

void readDimensions(const Given& given, Options& options) {
  const std::string expected =
      R"(an object with a value or an array of values for each column, as {"country": "Peru"})";
  if (!given.value.is_object()) {
    throw given.invalid(expected);
  }
  std::size_t count = 0;
  for (const auto& [name, values] : given.value.items()) {
    reader::Dimension& dimension = options.dimensions.emplace_back(reader::Dimension{name, {}});
    for (const Json* value : entriesOf(values)) {
      if (value->is_structured() || value->is_null()) {
        throw given.invalid(expected);
      }
      dimension.values.push_back(value->is_string() ? value->get<std::string>() : value->dump());
      given.checkSize(++count, limits::kDimensionValues, "values");
    }
    if (dimension.values.empty()) {
      throw given.invalid(expected);
    }
  }
}

void readHistory(const Given& given, Options& options) {
  for (const Json* entry : entriesOf(given.value)) {
    if (stringMember(*entry, "role") == "assistant") {
      continue;
    }
    Turn turn{entry->is_string() ? entry->get<std::string>() : stringMember(*entry, "question"),
              stringMember(*entry, "sql")};
    if (stringMember(*entry, "role") == "user") {
      turn.question = stringMember(*entry, "content");
    }
    if (turn.question.empty()) {
      throw given.invalid(R"(an array of earlier questions, each a string or an object with "question")");
    }
    given.checkSize(text::countCharacters(turn.question), limits::kQuestionCharacters, "characters in a question");
    options.history.push_back(std::move(turn));
  }
  if (options.history.size() > limits::kHistoryTurns) {
    options.history.erase(options.history.begin(), options.history.end() - limits::kHistoryTurns);
  }
}

void readSelection(const Given& given, Options& options) {
  for (const Json* entry : entriesOf(given.value)) {
    std::string iri = entry->is_string() ? entry->get<std::string>() : stringMember(*entry, "iri");
    if (iri.find(':') == std::string::npos) {
      throw given.invalid("the IRI of a row, or an array of them");
    }
    options.selection.push_back(std::move(iri));
    given.checkSize(options.selection.size(), limits::kSelectedIris, "IRIs");
  }
}

template <class Target>
using OptionReaders = std::map<std::string, void (*)(const Given&, Target&)>;

const OptionReaders<Options>& optionReaders() {
  static const OptionReaders<Options> kReaders = {
      {"budget_ms", [](const Given& given, Options& to) { to.budgetMilliseconds = given.integer(1); }},
      {"conversation", [](const Given& given, Options& to) { to.conversation = given.integer<std::int64_t>(1); }},
      {"dimensions", readDimensions},
      {"execute", [](const Given& given, Options& to) { to.execute = given.flag(); }},
      {"history", readHistory},
      {"max_branches",
       [](const Given& given, Options& to) { to.maxBranches = given.integer(1, limits::kAgentBranches); }},
      {"max_rows", [](const Given& given, Options& to) { to.maxRows = given.integer(0); }},
      {"max_steps", [](const Given& given, Options& to) { to.maxSteps = given.integer(1, limits::kAgentSteps); }},
      {"mode", readMode},
      {"now", [](const Given& given, Options& to) { to.now = given.string(); }},
      {"progress", [](const Given& given, Options& to) { to.progress = given.flag(); }},
      {"search_ms", [](const Given& given, Options& to) { to.searchMilliseconds = given.integer(1); }},
      {"selection", readSelection},
      {"strategy", readStrategy},
      {"tier", [](const Given& given, Options& to) { to.tier = given.integer(1, 3); }},
      {"time_zone", [](const Given& given, Options& to) { to.timeZone = text::zoneSetting(given.string()); }},
      {"timeout_ms", [](const Given& given, Options& to) { to.timeoutMilliseconds = given.integer(1); }},
      {"verified", [](const Given& given, Options& to) { to.usesVerified = given.flag(); }},
      {"walk_ms", [](const Given& given, Options& to) { to.walkMilliseconds = given.integer(1); }},
  };
  return kReaders;
}

template <class Target>
Target readOptions(std::string_view json, const OptionReaders<Target>& readers, Target options) {
  if (json.size() > limits::kAskOptionBytes) {
    throw base::Error(sqlstate::kProgramLimitExceeded,
                      "options are longer than " + std::to_string(limits::kAskOptionBytes) + " bytes");
  }
  const Json object = Json::parse(json, nullptr, false);
  if (!object.is_object() && !object.is_null()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "options must be a JSON object");
  }
  for (const auto& [name, value] : object.items()) {
    const auto reader = readers.find(name);
    if (reader == readers.end()) {
      std::vector<std::string> known;
      std::ranges::transform(readers, std::back_inserter(known), [](const auto& option) { return option.first; });
      throw base::Error(sqlstate::kInvalidParameterValue, "unknown option \"" + name + "\"")
          .withHint(text::suggestion(name, known));
    }
    if (!value.is_null()) {
      reader->second({name, value}, options);
    }
  }
  return options;
}

}  // namespace

std::string_view nameOf(Strategy strategy) { return kStrategyNames.at(static_cast<std::size_t>(strategy)); }

WalkOptions parseWalkOptions(std::string_view json) {
  static const OptionReaders<WalkOptions> kReaders = {
      {"fan_out", [](const Given& given, WalkOptions& to) { to.fanOut = given.integer(1, limits::kWalkFanOut); }},
      {"max_edges", [](const Given& given, WalkOptions& to) { to.maxEdges = given.integer(1, limits::kWalkEdges); }},
      {"timeout_ms", [](const Given& given, WalkOptions& to) { to.timeoutMilliseconds = given.integer(1); }},
  };
  return readOptions(json, kReaders, {});
}

Options parseOptions(std::string_view json, Options defaults) {
  Options options = readOptions(json, optionReaders(), std::move(defaults));
  if (options.isAgentic && options.tier) {
    throw base::Error(sqlstate::kInvalidParameterValue, R"(option "tier" does not go with mode "agentic")")
        .withHint("The model chooses among the tiers.");
  }
  if (options.isAgentic && !options.execute) {
    throw base::Error(sqlstate::kInvalidParameterValue, R"(mode "agentic" does not go with "execute": false)")
        .withHint("Each step needs the results of those before it.");
  }
  if (options.conversation && !options.history.empty()) {
    throw base::Error(sqlstate::kInvalidParameterValue, R"(options "conversation" and "history" exclude each other)")
        .withHint("A stored conversation is its own history.");
  }
  return options;
}

}  // namespace coa::ask
