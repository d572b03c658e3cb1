#pragma once

#include <chrono>
#include <cstddef>

// docs/models.md lists these for users.
namespace coa::llm {

inline constexpr std::size_t kReplyBytes = std::size_t{32} << 20;
inline constexpr int kReplyNesting = 64;
inline constexpr std::size_t kKeyFileBytes = std::size_t{64} << 10;
inline constexpr std::chrono::seconds kLongestRetryWait{300};

}  // namespace coa::llm
