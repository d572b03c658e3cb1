#include "text/words.h"

#include <unicode/normalizer2.h>
#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uscript.h>

#include <algorithm>
#include <cstdint>
#include <new>

#include "base/cancellation.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::text {
namespace {

enum class Glyph : std::uint8_t { Separator, Quote, Letter, Digit, Syllable, Mark, Symbol };

icu::UnicodeString toUtf16(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

icu::UnicodeString visibleNormalForm(std::string_view text) {
  const icu::UnicodeString source = toUtf16(text);
  icu::UnicodeString visible;
  for (std::int32_t i = 0; i < source.length(); i = source.moveIndex32(i, 1)) {
    if (!u_hasBinaryProperty(source.char32At(i), UCHAR_DEFAULT_IGNORABLE_CODE_POINT)) {
      visible.append(source.char32At(i));
    }
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCInstance(status);
  if (U_FAILURE(status)) {
    throw std::bad_alloc();
  }
  return normalizer->normalize(visible, status);
}

UScriptCode scriptOf(UChar32 c) {
  UErrorCode status = U_ZERO_ERROR;
  return uscript_getScript(c, &status);
}

Glyph glyphOf(UChar32 c) {
  if (c == '_' || u_isUWhiteSpace(c) || u_iscntrl(c)) {
    return Glyph::Separator;
  }
  if (c == '`' || u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK)) {
    return Glyph::Quote;
  }
  if (u_isdigit(c)) {
    return Glyph::Digit;
  }
  if ((U_GET_GC_MASK(c) & U_GC_M_MASK) != 0) {
    return Glyph::Mark;
  }
  if (!u_isalpha(c)) {
    return Glyph::Symbol;
  }
  const UScriptCode script = scriptOf(c);
  return script == USCRIPT_HANGUL || uscript_breaksBetweenLetters(script) ? Glyph::Syllable : Glyph::Letter;
}

bool isWordGlyph(Glyph glyph) { return glyph == Glyph::Letter || glyph == Glyph::Digit || glyph == Glyph::Syllable; }

Phrase cutIntoUnits(const icu::UnicodeString& source, bool atCapitals) {
  Phrase phrase;
  Glyph last = Glyph::Separator;
  for (std::int32_t i = 0; i < source.length(); i = source.moveIndex32(i, 1)) {
    base::checkpoint();
    const UChar32 c = source.char32At(i);
    const std::size_t begin = phrase.text.size();
    icu::UnicodeString(c).toUTF8String(phrase.text);
    Glyph glyph = glyphOf(c);
    if (c == '-' && isWordGlyph(last) && u_isalpha(source.char32At(i + 1))) {
      glyph = Glyph::Separator;
    } else if (glyph == Glyph::Mark && !isWordGlyph(last)) {
      glyph = Glyph::Symbol;
    }
    const bool capital = atCapitals && u_isupper(c) && u_islower(source.char32At(i - 1));
    if (glyph == Glyph::Mark || (glyph == last && (glyph == Glyph::Letter || glyph == Glyph::Digit) && !capital)) {
      phrase.units.back().end = phrase.text.size();
      continue;
    }
    if (isWordGlyph(glyph) || glyph == Glyph::Symbol) {
      phrase.units.push_back({.begin = begin,
                              .end = phrase.text.size(),
                              .isSymbol = glyph == Glyph::Symbol,
                              .continuesWord = isWordGlyph(glyph) && isWordGlyph(last),
                              .followsQuote = last == Glyph::Quote});
    } else if (glyph == Glyph::Quote && !phrase.units.empty() && phrase.units.back().end == begin) {
      phrase.units.back().precedesQuote = true;
    }
    last = glyph;
  }
  for (std::size_t i = 0; i < phrase.units.size(); ++i) {
    phrase.units[i].key = singular(foldCase(phrase.span(i, i + 1)));
  }
  return phrase;
}

}  // namespace

std::string Phrase::key() const {
  std::string joined;
  for (const Unit& unit : units) {
    joined += (joined.empty() ? "" : " ") + unit.key;
  }
  return joined;
}

Phrase splitPhrase(std::string_view text) { return cutIntoUnits(visibleNormalForm(text), false); }

std::vector<Phrase> phrasesOfName(std::string_view name) {
  const icu::UnicodeString source = visibleNormalForm(name);
  std::vector<Phrase> phrases;
  for (const bool atCapitals : {false, true}) {
    Phrase phrase = cutIntoUnits(source, atCapitals);
    if (phrase.units.size() > (phrases.empty() ? 0 : phrases[0].units.size())) {
      phrases.push_back(std::move(phrase));
    }
  }
  return phrases;
}

bool usesScript(std::string_view text, const char* script) {
  const std::int32_t wanted = u_getPropertyValueEnum(UCHAR_SCRIPT, script);
  const icu::UnicodeString source = toUtf16(text);
  for (std::int32_t i = 0; i < source.length(); i = source.moveIndex32(i, 1)) {
    if (scriptOf(source.char32At(i)) == wanted) {
      return true;
    }
  }
  return false;
}

bool endsInClosedSyllable(std::string_view text) {
  const icu::UnicodeString source = toUtf16(text);
  return u_getIntPropertyValue(source.char32At(source.length() - 1), UCHAR_HANGUL_SYLLABLE_TYPE) == U_HST_LVT_SYLLABLE;
}

}  // namespace coa::text
