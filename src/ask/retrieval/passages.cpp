#include "ask/retrieval/passages.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "ask/prose.h"
#include "ask/tokens.h"
#include "document/block.h"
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

constexpr std::size_t kQuoteCharacters = 360;

std::string wholeTextOf(const Citation& passage) {
  return passage.document + "\n" + passage.heading.value_or("") + "\n" + passage.text;
}

std::set<std::string> stemsIn(std::string_view text) {
  std::set<std::string> stems;
  for (document::Term& term : document::termsOf(text)) {
    stems.insert(std::move(term.token));
  }
  return stems;
}

// Less the words that only serve its grammar.
std::set<std::string> stemsSought(std::string_view text) {
  const document::Query query(text);
  return {query.tokens().begin(), query.tokens().end()};
}

std::string_view withoutHeadings(const Citation& passage) {
  const std::string path = " > " + passage.heading.value_or("") + " > ";
  std::string_view text = passage.text;
  for (std::size_t end = text.find("\n\n");
       end != std::string_view::npos &&
       path.find(" > " + std::string(text.substr(0, end)) + " > ") != std::string::npos;
       end = text.find("\n\n")) {
    text.remove_prefix(end + 2);
  }
  return text;
}

using document::isTableRow;

// A blank line ends a sentence too, and so do the start of an item in a list and the end of a table's row.
std::vector<std::string> sentencesOf(std::string_view text) {
  std::vector<std::string> sentences;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at + 1);
    const bool endsInStop = std::string_view(".?!").find(text[at]) != std::string_view::npos &&
                            (rest.starts_with(' ') || rest.starts_with('\n')) &&
                            !(rest.size() > 1 && rest[1] >= 'a' && rest[1] <= 'z');
    const bool endsRow = rest.starts_with('\n') && (isTableRow(text.substr(begin, at + 1 - begin)) ||
                                                    isTableRow(rest.substr(0, rest.find('\n', 1))));
    if (rest.empty() || endsInStop || endsRow || rest.starts_with("\n\n") || rest.starts_with("\n- ")) {
      if (std::string sentence = clipped(text.substr(begin, at + 1 - begin), kQuoteCharacters); !sentence.empty()) {
        sentences.push_back(std::move(sentence));
      }
      begin = at + 1;
    }
  }
  return sentences;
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

std::string quoteFrom(const Citation& passage, std::string_view query) {
  const std::vector<std::string> sentences = sentencesOf(withoutHeadings(passage));
  const std::set<std::string> wanted = stemsSought(query);
  std::vector<std::vector<std::string>> shared(sentences.size());
  std::map<std::string, double> uses;
  for (std::size_t i = 0; i < sentences.size(); ++i) {
    std::ranges::set_intersection(stemsIn(sentences[i]), wanted, std::back_inserter(shared[i]));
    std::ranges::for_each(shared[i], [&](const std::string& stem) { ++uses[stem]; });
  }
  std::string best;
  double most = -1;
  for (std::size_t first = 0; first < sentences.size(); ++first) {
    std::string quote;
    std::set<std::string> covered;
    double score = 0;
    for (std::size_t i = first;
         i < sentences.size() && (i == first || text::countCharacters(quote + sentences[i]) < kQuoteCharacters); ++i) {
      quote += (i == first ? "" : isTableRow(sentences[i]) ? "\n" : " ") + sentences[i];
      for (const std::string& stem : shared[i]) {
        // What follows a match often answers it, so a match counts most in the first sentence.
        const double weight = (1 + 1 / uses[stem]) * (i == first ? 1.5 : 1);
        score += covered.insert(stem).second ? weight : 0;
      }
    }
    if (score > most) {
      most = score;
      best = std::move(quote);
    }
  }
  return best;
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
