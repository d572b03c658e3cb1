#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// Text as the tokens that search compares. The server's own parser would not find 클레임 in 클레임이.
namespace coa::document {

// One of ICU's words, or a whole run of Hangul, Han and Kana.
struct Word {
  std::string key;        // Folded in case, width and accents.
  std::size_t begin = 0;  // In bytes.
  std::size_t end = 0;
  bool isSyllabic = false;
};

std::vector<Word> wordsOf(std::string_view text);
// As a word's key is.
std::string folded(std::string_view text);
std::vector<std::string_view> charactersOf(std::string_view text);

struct Term {
  std::string token;
  std::size_t word = 0;
  // Another way to find the word, which has no place in the order of terms: a compound written as one, or the first
  // syllable of a run.
  bool isExtra = false;
};

// English stems for the parts of words, and pairs of neighbouring syllables for the runs.
std::vector<Term> termsOf(std::string_view text, const std::vector<Word>& words);
inline std::vector<Term> termsOf(std::string_view text) { return termsOf(text, wordsOf(text)); }

}  // namespace coa::document
