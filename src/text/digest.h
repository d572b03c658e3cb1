#pragma once

#include <cstdint>
#include <string_view>

namespace coa::text {

// FNV-1a. Unlike std::hash it is the same in every build, so it may be stored or shown.
constexpr std::uint64_t digestOf(std::string_view text) {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const char c : text) {
    hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001B3;
  }
  return hash;
}

}  // namespace coa::text
