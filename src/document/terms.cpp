#include "document/terms.h"

#include <libstemmer.h>
#include <unicode/brkiter.h>
#include <unicode/normalizer2.h>
#include <unicode/uscript.h>
#include <unicode/utext.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <new>

#include "base/cancellation.h"
#include "text/ascii.h"
#include "text/clip.h"
#include "text/unicode.h"

namespace coa::document {
namespace {

constexpr std::size_t kTokenBytes = 80;

void checkIcu(UErrorCode status) {
  if (U_FAILURE(status)) {
    throw std::bad_alloc();
  }
}

bool isLetterByte(char c) { return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80; }

bool startsWithSyllable(std::string_view key) {
  if (static_cast<unsigned char>(key[0]) < 0xE0) {
    return false;
  }
  const UChar32 c = icu::UnicodeString::fromUTF8(key.substr(0, 4)).char32At(0);
  return std::ranges::any_of(std::array{USCRIPT_HANGUL, USCRIPT_HAN, USCRIPT_HIRAGANA, USCRIPT_KATAKANA},
                             [c](UScriptCode script) { return uscript_hasScript(c, script) != 0; });
}

std::string stemOf(std::string_view word) {
  static sb_stemmer* const kStemmer = sb_stemmer_new("english", "UTF_8");
  const std::size_t length = text::firstBytes(word, kTokenBytes).size();
  const auto* letters = reinterpret_cast<const sb_symbol*>(word.data());
  const sb_symbol* stem = kStemmer != nullptr ? sb_stemmer_stem(kStemmer, letters, static_cast<int>(length)) : nullptr;
  if (stem == nullptr) {
    throw std::bad_alloc();
  }
  return {reinterpret_cast<const char*>(stem), static_cast<std::size_t>(sb_stemmer_length(kStemmer))};
}

// The end of the number or the run of letters that starts here. A number keeps its point and commas.
std::size_t endOfPart(std::string_view key, std::size_t at) {
  const char* letters = key.data();
  const std::size_t size = key.size();
  if (!text::isAsciiDigit(letters[at])) {
    while (at < size && isLetterByte(letters[at])) {
      ++at;
    }
    return at;
  }
  while (at < size && (text::isAsciiDigit(letters[at]) || ((letters[at] == '.' || letters[at] == ',') &&
                                                           at + 1 < size && text::isAsciiDigit(letters[at + 1])))) {
    ++at;
  }
  return at;
}

class TermList {
 public:
  void addSyllables(const Word& word, std::size_t index, bool followsLetters) {
    const std::vector<std::string_view> syllables = charactersOf(word.key);
    if (followsLetters && compound_.size() < kTokenBytes) {
      terms_.push_back({compound_ + std::string(syllables[0]), index, true});
    }
    endCompound(index - 1);
    terms_.push_back({std::string(syllables[0]), index, syllables.size() > 1});
    for (std::size_t i = 1; i < syllables.size(); ++i) {
      terms_.push_back({std::string(syllables[i - 1]).append(syllables[i]), index});
    }
  }

  // So "L-2231", "L2231" and "l 2231" share the terms "l" and "2231".
  void addParts(const Word& word, std::size_t index) {
    std::string_view key = word.key;
    key.remove_suffix(key.ends_with("'s") ? 2 : 0);
    for (std::size_t at = 0; at < key.size();) {
      const std::size_t end = endOfPart(key, at);
      if (end > at) {
        std::string part(key.substr(at, end - at));
        std::erase(part, ',');
        compound_ += part;
        ++parts_;
        terms_.push_back({stemOf(part), index});
      }
      at = std::max(end, at + 1);
    }
  }

  void endCompound(std::size_t index) {
    if (parts_ > 1) {
      terms_.push_back({stemOf(compound_), index, true});
    }
    compound_.clear();
    parts_ = 0;
  }

  std::vector<Term> take() && { return std::move(terms_); }

 private:
  std::vector<Term> terms_;
  std::string compound_;
  int parts_ = 0;
};

}  // namespace

std::string folded(std::string_view text) {
  if (text::isAscii(text)) {
    return text::foldCase(text);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  const icu::Normalizer2* decomposer = icu::Normalizer2::getNFDInstance(status);
  checkIcu(status);
  icu::UnicodeString letters = folder->normalize(icu::UnicodeString::fromUTF8(text), status);
  for (std::int32_t i = 0; i < letters.length(); ++i) {
    // The Latin letters with accents, and the apostrophe that word processors type.
    const char16_t c = letters[i];
    if (c == u'\u2019') {
      letters.setCharAt(i, u'\'');
    } else if ((c >= u'\u00C0' && c <= u'\u024F') || (c >= u'\u1E00' && c <= u'\u1EFF')) {
      icu::UnicodeString parts;
      letters.setCharAt(i, decomposer->getDecomposition(c, parts) ? parts[0] : c);
    }
  }
  checkIcu(status);
  std::string result;
  letters.toUTF8String(result);
  return result;
}

std::vector<std::string_view> charactersOf(std::string_view text) {
  std::vector<std::string_view> characters;
  for (std::size_t begin = 0, end = 1; begin < text.size(); ++end) {
    if (end == text.size() || !text::isContinuationByte(text[end])) {
      characters.push_back(text.substr(begin, end - begin));
      begin = end;
    }
  }
  return characters;
}

std::vector<Word> wordsOf(std::string_view text) {
  UErrorCode status = U_ZERO_ERROR;
  static icu::BreakIterator* const kBreaks = icu::BreakIterator::createWordInstance(icu::Locale::getRoot(), status);
  const icu::LocalUTextPointer source(
      utext_openUTF8(nullptr, text.data(), static_cast<std::int64_t>(text.size()), &status));
  checkIcu(kBreaks != nullptr ? status : U_MEMORY_ALLOCATION_ERROR);
  kBreaks->setText(source.getAlias(), status);
  checkIcu(status);
  base::checkpoint();

  std::vector<Word> words;
  std::size_t begin = 0;
  for (std::int32_t next = kBreaks->next(); next != icu::BreakIterator::DONE; next = kBreaks->next()) {
    const auto end = static_cast<std::size_t>(next);
    if (kBreaks->getRuleStatus() != UBRK_WORD_NONE) {
      if (std::string key = folded(text.substr(begin, end - begin)); !key.empty()) {
        const bool isSyllabic = startsWithSyllable(key);
        if (isSyllabic && !words.empty() && words.back().isSyllabic && words.back().end == begin) {
          words.back().key += key;
          words.back().end = end;
        } else {
          words.push_back({std::move(key), begin, end, isSyllabic});
        }
      }
    }
    begin = end;
  }
  return words;
}

std::vector<Term> termsOf(std::string_view text, const std::vector<Word>& words) {
  TermList terms;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Word& word = words[i];
    const std::size_t gap = i > 0 ? word.begin - words[i - 1].end : std::string_view::npos;
    if (word.isSyllabic) {
      terms.addSyllables(word, i, gap == 0);
      continue;
    }
    if (gap != 1 || text[word.begin - 1] != '-') {
      terms.endCompound(i - 1);
    }
    terms.addParts(word, i);
  }
  terms.endCompound(words.size() - 1);
  return std::move(terms).take();
}

}  // namespace coa::document
