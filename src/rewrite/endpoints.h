#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace coa::rewrite {

// The SPARQL endpoints that an administrator has listed.
class Endpoints {
 public:
  virtual ~Endpoints() = default;

  // How long a call may take. None for a URL that is not listed, letter for letter.
  virtual std::optional<std::chrono::milliseconds> timeoutOf(const std::string& url) const = 0;
  // Called often during a call. It may throw to end it.
  virtual void whileWaiting() const = 0;
};

}  // namespace coa::rewrite
