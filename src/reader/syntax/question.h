#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "reader/syntax/grammar.h"
#include "text/words.h"

namespace coa::reader {

// A word or a symbol; in Hangul, a syllable.
struct Token {
  std::string folded;
  std::string key;  // Singular as well.
  std::string stem;
  bool isSymbol = false;
  bool isDigits = false;
  bool isSyllable = false;
  bool continuesWord = false;
  bool isCapitalised = false;  // Where no sentence starts, and the question has small letters too.
  bool isCorrected = false;
  int quote = -1;
};

struct Quote {
  int begin = 0;
  int end = 0;
  std::string text;
};

// A question cut into tokens. Spans of them are half open.
struct Question {
  explicit Question(std::string_view written);

  int size() const { return static_cast<int>(tokens.size()); }
  std::string_view textOf(int begin, int end) const { return phrase.span(begin, end); }
  // Quoted words mean something only all together.
  bool keepsQuotes(int begin, int end) const;
  void correct(int token, const std::string& word);

  text::Phrase phrase;
  const Language* language;
  std::vector<Token> tokens;
  std::vector<Quote> quotes;
};

// How words were matched, from the surest way down.
enum class Evidence : std::uint8_t { Grammar, Name, Synonym, StoredValue, Code, Form, Related, Verb, Spelling, None };

// A meaning that some tokens may have.
struct Leaf {
  int begin = 0;
  int end = 0;
  int symbol = 0;
  Meaning meaning;
  Price price;
  Evidence evidence = Evidence::Grammar;
  std::string target;  // What in the catalog it is.
};

// Function words, verbs, numbers, dates and text to search for.
std::vector<Leaf> commonLeaves(const Question& question, const Grammar& grammar);

}  // namespace coa::reader
