#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "pg/bridge/server.h"

// Arguments and results of SQL-callable functions. Views last as long as the call.
namespace coa::pg {

std::string_view textOf(Datum datum);
Datum textDatum(std::string_view text);
Datum jsonbDatum(const std::string& json);
Datum textArrayDatum(const std::vector<std::string>& texts);

std::optional<std::string_view> optionalText(FunctionCallInfo fcinfo, int index);
// Null is an error that names the argument.
std::string_view requiredText(FunctionCallInfo fcinfo, int index, std::string_view name);
// A jsonb argument as JSON text.
std::optional<std::string_view> optionalJson(FunctionCallInfo fcinfo, int index);
// Empty for a null array; null elements are left out.
std::vector<std::string> textArray(FunctionCallInfo fcinfo, int index);

inline Datum nullResult(FunctionCallInfo fcinfo) {
  fcinfo->isnull = true;
  return 0;
}

}  // namespace coa::pg
