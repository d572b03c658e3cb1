#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Phrases as people type them, cut into units that compare equal whatever their case, width, normal form, number or
// spacing.
namespace coa::text {

// A word or a symbol. In a script whose spacing varies from writer to writer, such as Hangul, one character.
struct Unit {
  std::string key;
  std::size_t begin = 0;  // Bytes of the phrase's text.
  std::size_t end = 0;
  bool isSymbol = false;
  bool continuesWord = false;  // Nothing parts it from the letters before it.
  bool followsQuote = false;
  bool precedesQuote = false;
};

struct Phrase {
  std::string text;  // In NFKC, without invisible characters.
  std::vector<Unit> units;

  std::string_view span(std::size_t first, std::size_t last) const {
    return std::string_view(text).substr(units[first].begin, units[last - 1].end - units[first].begin);
  }
  // The same for two phrases exactly when their units are.
  std::string key() const;
};

// Spaces, underscores, quotes and a hyphen within a word only separate. Every other symbol is a unit.
Phrase splitPhrase(std::string_view text);

// The ways in which a name may be typed: as it is, and with "camelCase" as two words. None when it has no units.
std::vector<Phrase> phrasesOfName(std::string_view name);

// `script` is a code of ISO 15924, such as "Hang".
bool usesScript(std::string_view text, const char* script);

// Whether the text ends in a Hangul syllable with a final consonant.
bool endsInClosedSyllable(std::string_view text);

}  // namespace coa::text
