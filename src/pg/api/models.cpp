// What coa.try_model needs from C++.

#include "pg/exec/models.h"

#include "llm/json.h"
#include "pg/bridge/datum.h"
#include "pg/bridge/errors.h"

namespace coa::pg {

COA_FUNCTION(coa_call_model) {
  const auto model = openModelNamed(std::string(requiredText(fcinfo, 0, "name")));
  const std::string input(requiredText(fcinfo, 2, "input"));
  if (requiredText(fcinfo, 1, "purpose") == "embedding") {
    return textDatum(llm::dump(model->embed({input}, llm::EmbeddingUse::Query, std::nullopt).at(0)));
  }
  return textDatum(model->chat({.messages = {{.text = input}}}, std::nullopt).text);
}

}  // namespace coa::pg
