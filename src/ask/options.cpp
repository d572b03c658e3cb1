#include "ask/options.h"

#include <algorithm>
#include <limits>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "metric/scope.h"

namespace coa::ask {
namespace {

using Json = nlohmann::json;

base::Error invalidOption(const std::string& name, const std::string& expected) {
  return {sqlstate::kInvalidParameterValue, "option \"" + name + "\" must be " + expected};
}

bool flagOf(const std::string& name, const Json& value) {
  if (!value.is_boolean()) {
    throw invalidOption(name, "true or false");
  }
  return value;
}

std::string stringOf(const std::string& name, const Json& value) {
  if (!value.is_string()) {
    throw invalidOption(name, "a string");
  }
  return value;
}

int integerOf(const std::string& name, const Json& value, int least, int most = std::numeric_limits<int>::max()) {
  if (!value.is_number_integer() || value.get<double>() < least || value.get<double>() > most) {
    throw invalidOption(name, "an integer from " + std::to_string(least) + " to " + std::to_string(most));
  }
  return value;
}

void checkOtherOption(const std::string& name, const Json& value) {
  const std::vector<std::string> planned = {"strategy", "mode", "dimensions", "history", "selection"};
  const std::vector<std::string> known = {"execute", "progress", "max_rows", "timeout_ms", "now", "time_zone", "tier"};
  const bool isPlanned = std::ranges::find(planned, name) != planned.end();
  if (!isPlanned && std::ranges::find(known, name) == known.end()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "unknown option \"" + name + "\"")
        .withHint(metric::suggestion(name, known, {}));
  }
  if (isPlanned && !value.is_null()) {
    throw base::notSupported("option \"" + name + "\"");
  }
}

}  // namespace

Options parseOptions(std::string_view json) {
  const Json object = Json::parse(json, nullptr, false);
  if (!object.is_object() && !object.is_null()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "options must be a JSON object");
  }
  Options options;
  for (const auto& [name, value] : object.items()) {
    checkOtherOption(name, value);
    if (value.is_null()) {
      continue;
    }
    if (name == "execute") {
      options.execute = flagOf(name, value);
    } else if (name == "progress") {
      options.progress = flagOf(name, value);
    } else if (name == "max_rows") {
      options.maxRows = integerOf(name, value, 0);
    } else if (name == "timeout_ms") {
      options.timeoutMilliseconds = integerOf(name, value, 1);
    } else if (name == "now") {
      options.now = stringOf(name, value);
    } else if (name == "time_zone") {
      options.timeZone = stringOf(name, value);
    } else if (name == "tier" && integerOf(name, value, 1, 3) != 1) {
      throw base::notSupported("tier " + value.dump()).withHint("Tier 1 answers questions that name metrics.");
    }
  }
  return options;
}

}  // namespace coa::ask
