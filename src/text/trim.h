#pragma once

#include <string>
#include <string_view>

namespace coa::text {

// Without the spaces and line ends around it.
inline std::string trimmed(std::string_view text) {
  constexpr std::string_view kBlank = " \t\r\n";
  const std::size_t start = text.find_first_not_of(kBlank);
  return start == std::string_view::npos ? ""
                                         : std::string(text.substr(start, text.find_last_not_of(kBlank) - start + 1));
}

}  // namespace coa::text
