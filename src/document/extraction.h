#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "document/block.h"

namespace coa::document {

struct Extraction {
  std::string program;  // The path of coa_extract.
  std::string format;   // These two may be empty.
  std::string encoding;
  std::chrono::milliseconds timeout{};
};

// Reads a file in a child process, which is killed when the time is up or the statement is cancelled. An error's
// message is a clause about the file, such as "it has no text".
Content extract(std::string_view bytes, const Extraction& how);

}  // namespace coa::document
