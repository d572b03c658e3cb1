#include "pg/exec/clock.h"

#include "pg/bridge/errors.h"

extern "C" {
#include <catalog/pg_type.h>
#include <utils/builtins.h>
#include <utils/guc.h>
#include <utils/json.h>
}

namespace coa::pg {

TimeZoneScope::TimeZoneScope(const std::optional<std::string>& zone) {
  if (zone) {
    settingsLevel_ = NewGUCNestLevel();
    guarded([&] {
      set_config_option("timezone", zone->c_str(), PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE, true, ERROR, false);
    });
  }
}

TimeZoneScope::~TimeZoneScope() {
  if (settingsLevel_ && !ServerError::inFlight()) {
    AtEOXact_GUC(false, *settingsLevel_);
  }
}

std::string canonicalTimestamp(const std::string& text, const std::string& option) {
  const std::string message = "option \"" + option + "\" must be a timestamp";
  try {
    return guarded([&] {
      const Datum value = DirectFunctionCall3(timestamptz_in, CStringGetDatum(text.c_str()),
                                              ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
      return JsonEncodeDateTime(nullptr, value, TIMESTAMPTZOID, nullptr);
    });
  } catch (const ServerError& error) {
    ErrorData& data = *error.data();
    if (ERRCODE_TO_CATEGORY(data.sqlerrcode) == ERRCODE_DATA_EXCEPTION) {
      data.sqlerrcode = ERRCODE_INVALID_PARAMETER_VALUE;
      data.detail = data.message;
      data.message = guarded([&] { return pstrdup(message.c_str()); });
    }
    throw;
  }
}

}  // namespace coa::pg
