#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coa::text {

// "+09:00" for that, "+0900", "+9" or "UTC+9", and nothing for the name of a zone. People and ISO 8601 mean east by
// these, while PostgreSQL takes them for POSIX zones, which count west.
std::optional<std::string> utcOffset(std::string_view zone);
// A name or an offset, as the setting TimeZone takes it.
std::string zoneSetting(const std::string& zone);

}  // namespace coa::text
