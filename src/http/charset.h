#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coa::http {

// A reply's body as UTF-8, unless it is no text in UTF-8 or in the charset that its Content-Type names, or has a NUL.
std::optional<std::string> decodeBody(const std::string& body, std::string_view contentType);

}  // namespace coa::http
