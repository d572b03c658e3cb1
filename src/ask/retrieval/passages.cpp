#include "ask/retrieval/passages.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ask/prose.h"
#include "ask/tokens.h"
#include "document/function_words.h"
#include "document/query.h"
#include "document/terms.h"
#include "llm/structured.h"
#include "reader/language/language.h"
#include "text/ascii.h"
#include "text/names.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

std::string wholeTextOf(const Citation& passage) {
  return passage.document + "\n" + passage.heading.value_or("") + "\n" + passage.text;
}

}  // namespace

// In a script with no spaces a particle may follow the name, and in any other it must be whole words.
bool holdsName(const Citation& passage, std::string_view name) {
  const Tokens text(wholeTextOf(passage));
  const Tokens sought(name);
  return std::ranges::any_of(text.find(sought), [&](std::size_t first) {
    const std::size_t end = first + sought.size();
    return !text[first].continuesWord &&
           (end == text.size() || !text[end].continuesWord || !text::isAscii(text[end].key));
  });
}

std::set<std::string> stemsIn(std::string_view text) {
  std::set<std::string> stems;
  for (document::Term& term : document::termsOf(text)) {
    stems.insert(std::move(term.token));
  }
  return stems;
}

std::set<std::string> stemsSought(std::string_view text) {
  const document::Query query(text);
  return {query.tokens().begin(), query.tokens().end()};
}

bool holdsSomeOf(const Citation& passage, std::string_view words) {
  const std::set<std::string> held = stemsIn(wholeTextOf(passage));
  return std::ranges::any_of(stemsSought(words), [&](const std::string& stem) { return held.contains(stem); });
}

std::vector<std::string> codesIn(std::string_view text) {
  const auto isPartOfCode = [](char c) { return text::isAsciiLetterOrDigit(c) || c == '-'; };
  std::vector<std::string> codes;
  for (const char* begin = text.begin(); begin != text.end();) {
    const char* end = std::find_if_not(begin, text.end(), isPartOfCode);
    const std::string word(begin, end);
    const std::size_t lastDigit = word.find_last_of("0123456789");
    if (lastDigit != std::string::npos && word[0] != '-' && word.find_first_not_of("0123456789") < lastDigit) {
      codes.push_back(word.substr(0, word.find('-', lastDigit)));
    }
    begin = std::find_if(end, text.end(), isPartOfCode);
  }
  return codes;
}

std::string weightyWordsOf(std::string_view text, const std::vector<std::string>& names) {
  const std::set<std::string> named = stemsIn(text::joinWords(names, " "));
  std::string weighty;
  for (const document::Word& word : document::wordsOf(text)) {
    if (!document::isFunctionWord(word.key) && !document::isLightWord(word.key) &&
        !std::ranges::includes(named, stemsIn(document::withoutEnding(word.key)))) {
      weighty += word.key + " ";
    }
  }
  return weighty;
}

double evidenceOf(const Citation& passage) { return std::max(passage.relevance, passage.similarity); }

double leastRelevanceAmong(double passages) {
  constexpr double kForEachTenfold = 0.05;
  return kLeastEvidence + kForEachTenfold * std::log10(std::clamp(passages, 10.0, 10000.0) / 10);
}

llm::Json passageData(const Citation& passage, std::size_t id) {
  return {
      {"id", id}, {"document", passage.document}, {"heading", passage.heading.value_or("")}, {"text", passage.text}};
}

CitedText checkCitations(std::string_view text, const std::vector<Citation>& passages) {
  CitedText checked;
  std::map<std::size_t, std::size_t> numbers;
  const auto renumbered = [&](std::string_view digits) {
    const auto id = static_cast<std::size_t>(std::min(leadingNumber(digits), 1e9));
    if (id < 1 || id > passages.size() || digits.find(' ') != std::string_view::npos) {
      throw llm::unusableReply("cites [" + clipped(digits, 20) + "], and there is no such passage");
    }
    if (numbers.try_emplace(id, numbers.size() + 1).second) {
      checked.citations.push_back(passages[id - 1]);
    }
    return "[" + std::to_string(numbers.at(id)) + "]";
  };
  for (std::size_t open = text.find('['); open != std::string_view::npos; open = text.find('[')) {
    const std::size_t close = text.find_first_not_of("0123456789, ", open + 1);
    const std::string inside(text.substr(open + 1, close - open - 1));
    const bool isCitation =
        close != std::string_view::npos && text[close] == ']' && inside.find_first_not_of(", ") != std::string::npos;
    checked.text += text.substr(0, isCitation ? open : open + 1);
    for (const std::string_view digits : isCitation ? reader::partsOf(inside, ',') : std::vector<std::string_view>()) {
      checked.text += renumbered(digits);
    }
    text.remove_prefix((isCitation ? close : open) + 1);
  }
  checked.text += text;
  return checked;
}

}  // namespace coa::ask
