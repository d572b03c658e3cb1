#include "ask/tokens.h"

#include <algorithm>
#include <charconv>

#include "text/unicode.h"
#include "text/words.h"

namespace coa::ask {
namespace {

bool allDigits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

bool isOneOf(std::string_view key, std::string_view marks) {
  return key.size() == 1 && marks.find(key[0]) != std::string_view::npos;
}

}  // namespace

Tokens::Tokens(std::string_view text) {
  const text::Phrase phrase = text::splitPhrase(text);
  const std::vector<text::Unit>& units = phrase.units;
  text_ = phrase.text;
  for (std::size_t first = 0; first < units.size();) {
    const bool isNumeric = allDigits(units[first].key);
    std::size_t last = first + 1;
    while (isNumeric && last + 1 < units.size() && isOneOf(units[last].key, ".,-:/") &&
           allDigits(units[last + 1].key) && units[last - 1].end + 1 == units[last + 1].begin) {
      last += 2;
    }
    tokens_.push_back({text::foldCase(phrase.span(first, last)), units[first].begin, units[last - 1].end,
                       units[first].isSymbol, isNumeric, units[first].continuesWord, units[first].followsQuote,
                       units[last - 1].precedesQuote});
    first = last;
  }
}

std::string Tokens::span(std::size_t first, std::size_t last) const {
  return text_.substr(tokens_[first].begin, tokens_[last - 1].end - tokens_[first].begin);
}

std::vector<std::string> Tokens::keys() const {
  std::vector<std::string> keys(tokens_.size());
  std::ranges::transform(tokens_, keys.begin(), &Token::key);
  return keys;
}

Tokens Tokens::withoutFinalMarks() && {
  while (!tokens_.empty() && isOneOf(tokens_.back().key, "?.!")) {
    tokens_.pop_back();
  }
  return std::move(*this);
}

std::vector<std::size_t> Tokens::find(const Tokens& phrase) const {
  std::vector<std::size_t> starts;
  for (std::size_t first = 0; phrase.size() > 0 && first + phrase.size() <= size(); ++first) {
    if (std::equal(phrase.tokens_.begin(), phrase.tokens_.end(), &tokens_[first],
                   [](const Token& one, const Token& other) { return one.key == other.key; })) {
      starts.push_back(first);
    }
  }
  return starts;
}

std::optional<std::string> plainNumber(std::string_view typed) {
  const std::size_t point = std::min(typed.find('.'), typed.size());
  if (point < typed.size() && !allDigits(typed.substr(point + 1))) {
    return std::nullopt;
  }
  std::string whole(typed.substr(0, point));
  for (std::size_t end = whole.size(); end > 4 && whole[end - 4] == ','; end -= 4) {
    whole.erase(end - 4, 1);
  }
  return allDigits(whole) ? std::optional(whole.append(typed.substr(point))) : std::nullopt;
}

double leadingNumber(std::string_view text) {
  double number = 0;
  std::from_chars(text.begin(), text.end(), number);
  return number;
}

std::optional<double> numberIn(const std::optional<std::string>& cell) {
  return cell ? std::optional(leadingNumber(*cell)) : std::nullopt;
}

bool startsWithDate(std::string_view text) {
  return text.size() >= 10 && allDigits(text.substr(0, 4)) && text[4] == '-' && allDigits(text.substr(5, 2)) &&
         text[7] == '-' && allDigits(text.substr(8, 2));
}

}  // namespace coa::ask
