#pragma once

#include <optional>
#include <string>

namespace coa::pg {

// Sets the session's time zone until it goes out of scope. With no zone it does nothing.
class TimeZoneScope {
 public:
  explicit TimeZoneScope(const std::optional<std::string>& zone);
  TimeZoneScope(const TimeZoneScope&) = delete;
  TimeZoneScope& operator=(const TimeZoneScope&) = delete;
  ~TimeZoneScope();

 private:
  std::optional<int> settingsLevel_;
};

// The value of an option as ISO 8601 with its offset, which means the same under any settings.
std::string canonicalTimestamp(const std::string& text, const std::string& option);

}  // namespace coa::pg
