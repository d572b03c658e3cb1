#include "metric/suggestion.h"

#include <algorithm>

#include "text/names.h"
#include "text/nearest.h"

namespace coa::metric {

std::string suggestion(const std::string& unknown, const std::vector<std::string>& known, const std::string& fallback) {
  const std::string list = text::joinWords(text::nearestNames(unknown, known), " or ");
  return list.empty() ? fallback : "Did you mean " + list + "?";
}

std::string lowerCase(std::string name) {
  std::ranges::transform(name, name.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; });
  return name;
}

}  // namespace coa::metric
