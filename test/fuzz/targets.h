#pragma once

#include <span>
#include <string_view>

namespace coa::fuzz {

struct Target {
  std::string_view name;  // Also that of its file in seeds/.
  std::string_view room;  // The directory of src/ whose string literals are the words of its language.
  bool (*read)(std::string_view text);
};

std::span<const Target> targets();

// Gives the bytes to the target as the server would: as valid UTF-8, in a statement that is cancelled if it goes on for
// long. Returns whether they were accepted. It throws only for a bug, and never for a refusal.
bool run(const Target& target, std::string_view bytes);

}  // namespace coa::fuzz
