#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "text/names.h"
#include "text/nearest.h"

namespace coa::text {

// A hint, "Did you mean a or b?", or the fallback when nothing is known.
inline std::string suggestion(std::string_view unknown, const std::vector<std::string>& known,
                              const std::string& fallback = {}) {
  const std::string list = joinWords(nearestNames(unknown, known), " or ");
  return list.empty() ? fallback : "Did you mean " + list + "?";
}

}  // namespace coa::text
