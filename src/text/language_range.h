#pragma once

#include <string>
#include <string_view>

#include "text/unicode.h"

namespace coa::text {

// Basic filtering, as in RFC 4647.
inline bool languageMatches(std::string_view tag, std::string_view range) {
  return range == "*" ? !tag.empty() : (toLower(tag) + "-").starts_with(toLower(range) + "-");
}

}  // namespace coa::text
