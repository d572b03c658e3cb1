#include "text/utc_offset.h"

#include "text/unicode.h"

namespace coa::text {

std::optional<std::string> utcOffset(std::string_view zone) {
  const std::string upper = toUpper(zone);
  const std::string offset = upper.substr(upper.starts_with("UTC") || upper.starts_with("GMT") ? 3 : 0);
  if (!offset.starts_with('+') && !offset.starts_with('-')) {
    return std::nullopt;
  }
  std::string digits = offset.substr(1);
  if (digits.size() > 3 && digits[digits.size() - 3] == ':') {
    digits.erase(digits.size() - 3, 1);
  }
  if (digits.empty() || digits.size() > 4 || digits.find_first_not_of("0123456789") != std::string::npos) {
    return std::nullopt;
  }
  digits += digits.size() <= 2 ? "00" : "";
  digits.insert(0, 4 - digits.size(), '0');
  return offset.front() + digits.insert(2, ":");
}

// An offset becomes a POSIX zone, whose sign is the opposite.
std::string zoneSetting(const std::string& zone) {
  const auto offset = utcOffset(zone);
  return offset ? "<" + *offset + ">" + (offset->starts_with('+') ? "-" : "+") + offset->substr(1) : zone;
}

}  // namespace coa::text
