#pragma once

#include "reader/language/language.h"

namespace coa::reader {

const Language& korean();

std::vector<WordGroup> koreanWords();
std::string_view koreanRules();
Lore koreanLore();

}  // namespace coa::reader
