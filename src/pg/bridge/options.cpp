#include "pg/bridge/options.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"
#include "text/names.h"

namespace coa::pg {

void checkOptions(FunctionCallInfo fcinfo, int index, std::initializer_list<std::string_view> known) {
  const std::optional<std::string_view> given = optionalJson(fcinfo, index);
  if (!given || *given == "null") {
    return;
  }
  const nlohmann::json options = nlohmann::json::parse(*given, nullptr, false);
  if (!options.is_object()) {
    throw base::Error(sqlstate::kInvalidParameterValue, "options must be a JSON object");
  }
  for (const auto& option : options.items()) {
    if (std::ranges::find(known, option.key()) != known.end()) {
      continue;
    }
    const std::string list = text::joinWords({known.begin(), known.end()}, ", ");
    throw base::Error(sqlstate::kInvalidParameterValue, "unknown option \"" + option.key() + "\"")
        .withHint(list.empty() ? "This function has no options." : "The options are: " + list + ".");
  }
}

}  // namespace coa::pg
