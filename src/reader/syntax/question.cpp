#include "reader/syntax/question.h"

#include <algorithm>
#include <cctype>
#include <charconv>

#include "text/names.h"
#include "text/unicode.h"

namespace coa::reader {
namespace {

bool isDigitAt(std::string_view text, std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; }

std::size_t digitsAt(std::string_view text, std::size_t at) {
  std::size_t end = at;
  while (isDigitAt(text, end)) {
    ++end;
  }
  return end - at;
}

// The text between two tokens, or between one and an end of the question.
std::string_view gapBefore(const Question& question, int token) {
  const std::size_t from = token == 0 ? 0 : question.phrase.units[token - 1].end;
  const std::size_t to = token == question.size() ? question.phrase.text.size() : question.phrase.units[token].begin;
  return std::string_view(question.phrase.text).substr(from, to - from);
}

bool opensQuote(const Question& question, int token) {
  const bool isApostrophe = token > 0 && !question.tokens[token - 1].isSymbol &&
                            gapBefore(question, token).find(' ') == std::string_view::npos;
  return question.phrase.units[token].followsQuote && !isApostrophe;
}

bool closesQuote(const Question& question, int token) {
  const int next = token + 1;
  const bool isApostrophe = next < question.size() && !question.tokens[next].isSymbol &&
                            !question.tokens[next].isSyllable &&
                            gapBefore(question, next).find(' ') == std::string_view::npos;
  return question.phrase.units[token].precedesQuote && !isApostrophe;
}

void findQuotes(Question& question) {
  for (int begin = 0; begin < question.size(); ++begin) {
    int last = opensQuote(question, begin) ? begin : question.size();
    while (last < question.size() && !closesQuote(question, last)) {
      ++last;
    }
    if (last < question.size()) {
      for (int i = begin; i <= last; ++i) {
        question.tokens[i].quote = static_cast<int>(question.quotes.size());
      }
      question.quotes.push_back({begin, last + 1, std::string(question.textOf(begin, last + 1))});
      begin = last;
    }
  }
}

int tokenEndingAt(const Question& question, int token, std::size_t byte) {
  while (question.phrase.units[token].end < byte) {
    ++token;
  }
  return token + 1;
}

// 2024-03-31, 2024/3/31, 2024.03.31 and 2024-03.
void addDate(const Question& question, int token, std::vector<Leaf>& leaves) {
  namespace chrono = std::chrono;
  const std::string_view text = question.phrase.text;
  std::size_t at = question.phrase.units[token].begin;
  std::vector<int> numbers;
  for (std::size_t length = digitsAt(text, at); numbers.empty() ? length == 4 : length == 1 || length == 2;) {
    numbers.push_back(std::stoi(std::string(text.substr(at, length))));
    at += length;
    const bool goesOn =
        numbers.size() < 3 && at < text.size() && std::string_view("-/.").find(text[at]) != std::string_view::npos;
    length = goesOn ? digitsAt(text, at + 1) : 0;
    at += length == 1 || length == 2 ? 1 : 0;
  }
  if (numbers.size() < 2) {
    return;
  }
  const chrono::year_month_day date = chrono::year(numbers[0]) / numbers[1] / (numbers.size() > 2 ? numbers[2] : 1);
  if (date.ok() && numbers[0] > 0) {
    const chrono::sys_days end = numbers.size() > 2 ? chrono::sys_days(date) + chrono::days(1) : monthsAfter(date, 1);
    leaves.push_back({token, tokenEndingAt(question, token, at), symbol::Period, meaningOf(periodConstant(date, end))});
  }
}

// 12, 1,200, 1.5 and -3.
void addNumber(const Question& question, int token, std::vector<Leaf>& leaves) {
  constexpr std::size_t kMostDigits = 30;
  const std::string_view text = question.phrase.text;
  const std::size_t begin = question.phrase.units[token].begin;
  std::size_t at = begin + digitsAt(text, begin);
  if (begin > 1 && isDigitAt(text, begin - 2) &&
      (text[begin - 1] == '.' || (text[begin - 1] == ',' && at - begin == 3))) {
    return;
  }
  std::string digits(text.substr(begin, at - begin));
  for (const bool isGrouped = digits.size() <= 3;
       isGrouped && text.substr(at).starts_with(',') && digitsAt(text, at + 1) == 3; at += 4) {
    digits += text.substr(at + 1, 3);
  }
  if (text.substr(at).starts_with('.') && isDigitAt(text, at + 1)) {
    digits += text.substr(at, 1 + digitsAt(text, at + 1));
    at += 1 + digitsAt(text, at + 1);
  }
  const bool hasSign =
      begin > 0 && (text[begin - 1] == '-' || text[begin - 1] == '.') && (begin == 1 || text[begin - 2] == ' ');
  if (hasSign) {
    digits.insert(0, text[begin - 1] == '-' ? "-" : "0.");
  }
  Constant number{.kind = ConstantKind::Number, .text = digits};
  const char* end = digits.data() + digits.size();
  if (digits.size() <= kMostDigits && std::from_chars(digits.data(), end, number.low).ptr == end) {
    leaves.push_back(
        {token - (hasSign ? 1 : 0), tokenEndingAt(question, token, at), symbol::Num, meaningOf(std::move(number))});
  }
}

bool matchesAt(const Question& question, int begin, const FunctionWord& word) {
  const int end = begin + static_cast<int>(word.units.size());
  if (end > question.size()) {
    return false;
  }
  for (int i = begin; i < end; ++i) {
    if (question.tokens[i].folded != word.units[i - begin] || question.tokens[i].quote >= 0) {
      return false;
    }
  }
  const Token& first = question.tokens[begin];
  const bool clings = begin > 0 && gapBefore(question, begin).find(' ') == std::string_view::npos;
  // The "A" of "grade A" and the "IT" of "IT staff" are no function words.
  const bool isLabel = word.symbol <= symbol::ThisOne && word.symbol != symbol::Num && end == begin + 1 &&
                       first.isCapitalised && question.textOf(begin, end) == text::toUpper(first.folded);
  // The "s" of "1980s" is no plural to pass over.
  const bool endsNumber = word.symbol == symbol::Skip && word.sense.has(Suffix) && !first.isSyllable && begin > 0 &&
                          question.tokens[begin - 1].isDigits && gapBefore(question, begin).empty();
  return !isLabel && !endsNumber && (!word.sense.has(Suffix) || clings) &&
         (!word.sense.has(Initial) || !first.continuesWord);
}

void addFunctionWords(const Question& question, const Grammar& grammar, int begin, std::vector<Leaf>& leaves) {
  for (const FunctionWord& word : grammar.wordsStartingWith(question.tokens[begin].folded)) {
    if (matchesAt(question, begin, word)) {
      Leaf leaf{begin, begin + static_cast<int>(word.units.size()), word.symbol, {}, {word.cost}};
      if (word.symbol == symbol::Num) {
        leaf.meaning = meaningOf(numberConstant(word.sense.number));
      } else {
        leaf.meaning.words.sense = word.sense;
        leaf.meaning.words.sense.traits &= ~(Suffix | Initial);
      }
      leaf.evidence = word.symbol == symbol::Verb ? Evidence::Verb : Evidence::Grammar;
      leaves.push_back(std::move(leaf));
    }
  }
}

void addVerb(const Question& question, const Grammar& grammar, int at, std::vector<Leaf>& leaves) {
  const Token& token = question.tokens[at];
  const Sense* verb = grammar.verb(token.stem);
  // A stem is shared by nouns too: "production", "player".
  const bool isParticiple = verb != nullptr && (isPastForm(token.folded) || isOngoingForm(token.folded));
  if (verb != nullptr && !token.isCapitalised &&
      (isParticiple || token.key.size() <= token.stem.size() + 1 || lore().roots.contains(token.key))) {
    Leaf leaf{at,
              at + 1,
              symbol::Verb,
              {.words = {*verb}},
              {verb->has(Dated) ? 0.7 : 0.4, verb->has(Dated) ? 0.3 : 0.1},
              Evidence::Verb};
    leaves.push_back(std::move(leaf));
  }
}

}  // namespace

Question::Question(std::string_view written) : phrase(text::splitPhrase(written)), language(&languageOf(phrase.text)) {
  const bool hasSmallLetters = text::toUpper(phrase.text) != phrase.text || !text::isAscii(phrase.text);
  for (std::size_t i = 0; i < phrase.units.size(); ++i) {
    const text::Unit& unit = phrase.units[i];
    const std::string_view own = phrase.span(i, i + 1);
    Token token{
        .folded = text::foldCase(own), .key = unit.key, .isSymbol = unit.isSymbol, .isDigits = isDigitAt(own, 0)};
    token.isSyllable =
        !unit.isSymbol && !text::isAscii(own) && text::countCharacters(own) == 1 && text::countColumns(own) == 2;
    token.stem = token.isSyllable || token.isSymbol ? token.key : stemOf(token.key, *language);
    token.continuesWord = unit.continuesWord;
    const bool startsSentence = i == 0 || tokens.back().folded == "." || tokens.back().folded == "?";
    token.isCapitalised = hasSmallLetters && !startsSentence && token.folded != own;
    tokens.push_back(std::move(token));
  }
  findQuotes(*this);
}

bool Question::keepsQuotes(int begin, int end) const {
  return std::ranges::all_of(quotes, [&](const Quote& quote) {
    return quote.end <= begin || quote.begin >= end || (quote.begin == begin && quote.end == end);
  });
}

void Question::correct(int token, const std::string& word) {
  Token& own = tokens[token];
  const bool wasPlural = own.folded != own.key;
  own.key = text::singular(word);
  own.folded = wasPlural && own.key == word ? own.folded : word;
  own.stem = stemOf(own.key, *language);
  own.isCorrected = true;
}

std::vector<Leaf> commonLeaves(const Question& question, const Grammar& grammar) {
  std::vector<Leaf> leaves;
  for (int at = 0; at < question.size(); ++at) {
    const Token& token = question.tokens[at];
    const std::size_t before = leaves.size();
    if (token.isDigits && (!token.continuesWord || question.tokens[at - 1].isSyllable)) {
      addNumber(question, at, leaves);
      addDate(question, at, leaves);
    }
    if (token.quote >= 0) {
      leaves.erase(std::remove_if(leaves.begin() + static_cast<std::ptrdiff_t>(before), leaves.end(),
                                  [&](const Leaf& leaf) { return !question.keepsQuotes(leaf.begin, leaf.end); }),
                   leaves.end());
      continue;
    }
    addFunctionWords(question, grammar, at, leaves);
    const bool isFunctionWord = leaves.size() > before && !token.isDigits;
    addVerb(question, grammar, at, leaves);
    if (!token.isSymbol && !token.isSyllable && (token.isCapitalised || !isFunctionWord || token.key.size() == 1)) {
      const Price price{token.isCapitalised ? 0.3 : 0.7, token.isCapitalised ? 0.1 : 0.4};
      leaves.push_back({at, at + 1, symbol::Text, meaningOf(Constant{.text = std::string(question.textOf(at, at + 1))}),
                        price, Evidence::None});
    }
  }
  for (const Quote& quote : question.quotes) {
    leaves.push_back(
        {quote.begin, quote.end, symbol::Text, meaningOf(Constant{.text = quote.text}), {}, Evidence::None});
  }
  return leaves;
}

}  // namespace coa::reader
