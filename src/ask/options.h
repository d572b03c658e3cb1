#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace coa::ask {

struct Options {
  bool execute = true;
  bool progress = false;
  std::size_t maxRows = 1000;
  std::optional<int> timeoutMilliseconds;
  std::optional<std::string> now;  // Only the server can tell whether these two are valid.
  std::optional<std::string> timeZone;
};

// From a JSON object. A member that is null counts as absent.
Options parseOptions(std::string_view json);

}  // namespace coa::ask
