#pragma once

#include <charconv>
#include <string_view>

// Which numbers in a question may be years.
namespace coa::reader {

inline bool looksLikeYear(double number) { return number >= 1900 && number <= 2100; }

// Four digits and no more.
inline bool looksLikeYear(std::string_view typed) {
  constexpr std::size_t kDigits = 4;
  int number = 0;
  std::from_chars(typed.begin(), typed.end(), number);
  return typed.size() == kDigits && looksLikeYear(number);
}

}  // namespace coa::reader
