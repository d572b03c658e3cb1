#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.h"
#include "reader/language/language.h"

// Putting sentences together, for answers, prompts and the trace.
namespace coa::ask {

using reader::fill;

// After a space, unless either is empty.
void addSentence(std::string& text, std::string_view sentence);
// "a", "b"
std::string quotedList(const std::vector<std::string>& words);
// 1 row, 2 rows. For the trace, which is in English.
std::string counted(std::size_t count, const std::string& noun);
// On one line, and cut to so many characters.
std::string clipped(std::string_view text, std::size_t characters);
std::string messageWithDetail(const base::Error& error);

}  // namespace coa::ask
