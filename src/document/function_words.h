#pragma once

#include <string_view>

// What a sentence needs for its grammar, and a search does not. All take a word's key.
namespace coa::document {

bool isFunctionWord(std::string_view key);
// Whether it belongs to the asking more than to what is asked about, as "get" and "policy" do.
bool isLightWord(std::string_view key);
// A Korean word without its particle or verb ending. At least a syllable stays.
std::string_view withoutEnding(std::string_view key);
// Whether this, straight after a Korean noun, leaves it the same noun.
bool isParticle(std::string_view key);

}  // namespace coa::document
