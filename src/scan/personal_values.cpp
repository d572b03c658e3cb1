#include "scan/personal_values.h"

#include <algorithm>
#include <string>

#include "text/ascii.h"

namespace coa::scan {
namespace {

// The value with each digit as 9 and each letter as a.
std::string outlineOf(std::string_view value) {
  std::string outline(value);
  for (char& c : outline) {
    c = static_cast<unsigned char>(c) >= 0x80 || text::isAsciiLetter(c) ? 'a' : text::isAsciiDigit(c) ? '9' : c;
  }
  return outline;
}

bool passesLuhnCheck(std::string_view value) {
  int sum = 0;
  bool doubled = false;
  for (std::size_t end = value.size(); end > 0; --end) {
    if (const char c = value[end - 1]; text::isAsciiDigit(c)) {
      const int digit = (c - '0') * (doubled ? 2 : 1);
      sum += digit > 9 ? digit - 9 : digit;
      doubled = !doubled;
    }
  }
  return sum % 10 == 0;
}

bool isPersonalNumber(std::string_view value, const std::string& outline) {
  const auto digits = std::ranges::count(outline, '9');
  const auto dots = std::ranges::count(outline, '.');
  if (outline.find_first_not_of("9 -.()+") != std::string::npos || outline.starts_with("9999-99-99")) {
    return false;
  }
  const bool card = digits >= 13 && digits <= 19 && dots == 0 && passesLuhnCheck(value);
  const bool ipAddress = dots == 3 && digits >= 4 && digits <= 12 && std::ssize(outline) == digits + dots;
  const bool grouped = std::ssize(outline) - digits >= 2 || outline[0] == '+' || outline == "999999-9999999";
  return card || ipAddress || (digits >= 9 && digits <= 15 && grouped);
}

}  // namespace

bool looksPersonal(std::string_view value) {
  constexpr std::size_t kShortest = 6;
  if (value.size() < kShortest) {
    return false;
  }
  const std::string outline = outlineOf(value);
  const std::size_t at = outline.find('@');
  const bool email =
      at != std::string::npos && at > 0 && outline[at - 1] != ' ' && outline.find(".a", at + 2) != std::string::npos;
  const bool iban = outline.starts_with("aa99") && outline.size() >= 15 && outline.size() <= 42 &&
                    std::ranges::count(outline, '9') >= 10 && outline.find_first_not_of("a9 ") == std::string::npos &&
                    value[0] >= 'A' && value[0] <= 'Z';
  return email || iban || isPersonalNumber(value, outline);
}

}  // namespace coa::scan
