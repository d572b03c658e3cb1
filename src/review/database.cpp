#include "review/database.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

namespace coa::review {

Fault faultOf(const base::Error& error, bool ofForeignTable) {
  const auto is = [&](std::initializer_list<std::string_view> states) {
    return std::ranges::any_of(states, [&](std::string_view state) { return error.sqlState().starts_with(state); });
  };
  const auto says = [&](std::string_view words) { return error.message().find(words) != std::string::npos; };
  if (is({sqlstate::kInsufficientPrivilege})) {
    return Fault::Denied;
  }
  // mysql_fdw has one code for all that goes wrong once it is connected.
  if (is({"08", "28", "57P", "HV00N"}) || (is({"HV"}) && (says("gone away") || says("Lost connection")))) {
    return Fault::Unreachable;
  }
  if (is({"HV"})) {
    return says("doesn't exist") || says("Unknown column") ? Fault::Broken : Fault::Unknown;
  }
  if (ofForeignTable) {
    // An undefined object is a missing user mapping.
    return is({"22", "3F", "42"}) && !is({sqlstate::kUndefinedObject}) ? Fault::Broken : Fault::Unknown;
  }
  return is({"2F003", "53", "55P03", "58"}) ? Fault::Unknown : Fault::Broken;
}

}  // namespace coa::review
