#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace coa::text {

// A regular expression of XPath: https://www.w3.org/TR/xpath-functions-31/#regex-syntax. Matching heeds
// base::checkpoint(), and throws past the limits on its memory and its result.
class Regex {
 public:
  // Flags are among s, m, i, x and q. Throws base::Error when they or the pattern are invalid.
  explicit Regex(std::string_view pattern, std::string_view flags = {});
  Regex(Regex&& other) noexcept;
  Regex& operator=(Regex&& other) noexcept;
  ~Regex();

  // fn:matches.
  bool search(std::string_view text);
  // fn:replace. None when the pattern matches the empty string, or the replacement misuses "$" or "\".
  std::optional<std::string> replace(std::string_view text, std::string_view replacement);

 private:
  class Matcher;
  std::unique_ptr<Matcher> matcher_;
  bool literal_ = false;
};

}  // namespace coa::text
