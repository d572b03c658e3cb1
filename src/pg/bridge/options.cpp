#include "pg/bridge/options.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

namespace coa::pg {

void checkOptions(FunctionCallInfo fcinfo, int index, std::initializer_list<std::string_view> known) {
  const std::optional<std::string_view> text = optionalJson(fcinfo, index);
  if (!text) {
    return;
  }
  const nlohmann::json options = nlohmann::json::parse(*text, nullptr, false);
  if (!options.is_object()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "options must be a JSON object");
  }
  for (const auto& option : options.items()) {
    if (std::ranges::find(known, option.key()) != known.end()) {
      continue;
    }
    std::string list;
    for (const std::string_view name : known) {
      list += (list.empty() ? "" : ", ") + std::string(name);
    }
    throw base::Error(sqlstate::kInvalidParameterValue, "unknown option \"" + option.key() + "\"")
        .withHint(list.empty() ? "This function has no options." : "The options are: " + list + ".");
  }
}

}  // namespace coa::pg
