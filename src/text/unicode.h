#pragma once

#include <cstddef>
#include <string>
#include <string_view>

// All text is UTF-8. Case mappings are Unicode's full ones, the same in every locale.
namespace coa::text {

std::string toLower(std::string_view text);
std::string toUpper(std::string_view text);
std::string foldCase(std::string_view text);

bool isAscii(std::string_view text);
inline bool isContinuationByte(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) == 0x80; }
// In code points.
std::size_t countCharacters(std::string_view text);
// As a terminal shows it, where Hangul and other East Asian letters take two columns.
std::size_t countColumns(std::string_view text);

}  // namespace coa::text
