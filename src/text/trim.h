#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace coa::text {

inline constexpr std::string_view kBlanks = " \t\r\n";

// Each of the marks is one byte.
constexpr std::string_view withoutLeading(std::string_view text, std::string_view marks = kBlanks) {
  return text.substr(std::min(text.find_first_not_of(marks), text.size()));
}

constexpr std::string_view withoutTrailing(std::string_view text, std::string_view marks = kBlanks) {
  return text.substr(0, text.find_last_not_of(marks) + 1);
}

constexpr std::string_view withoutSurrounding(std::string_view text, std::string_view marks = kBlanks) {
  return withoutTrailing(withoutLeading(text, marks), marks);
}

inline std::string trimmed(std::string_view text, std::string_view marks = kBlanks) {
  return std::string(withoutSurrounding(text, marks));
}

constexpr bool isBlank(std::string_view text) { return withoutLeading(text).empty(); }

constexpr std::string_view withoutByteOrderMark(std::string_view text) {
  constexpr std::string_view kMark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(kMark) ? kMark.size() : 0);
}

}  // namespace coa::text
