#pragma once

#include "reader/language/language.h"

namespace coa::reader {

const Language& english();

std::vector<WordGroup> englishWords();
std::string_view englishRules();
Lore englishLore();

}  // namespace coa::reader
