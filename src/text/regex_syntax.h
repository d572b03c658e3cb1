#pragma once

#include <string>
#include <string_view>

#include "base/error.h"

namespace coa::text {

struct RegexFlags {
  bool dotAll = false;
  bool multiline = false;
  bool ignoreCase = false;
  bool ignoreSpace = false;
  bool literal = false;
};

RegexFlags readRegexFlags(std::string_view flags);

// The same expression in ICU's dialect, flags included. Throws where XPath's grammar refuses it.
std::string toIcuPattern(std::string_view pattern, const RegexFlags& flags);

base::Error invalidRegex(const std::string& reason);

}  // namespace coa::text
