#include "ask/retrieval/quote.h"

#include <algorithm>
#include <map>
#include <utility>

#include "ask/prose.h"
#include "ask/retrieval/passages.h"
#include "ask/tokens.h"
#include "document/block.h"
#include "text/ascii.h"
#include "text/split.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::ask {
namespace {

using document::endsSentence;
using document::isTableRow;

constexpr std::size_t kQuoteCharacters = 360;
constexpr std::size_t kHeadingColumns = 50;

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

// "2. Keep the receipt" is 2, and a line with no such number 0.
double itemNumberOf(std::string_view line) {
  const std::string_view digits = text::takeDigits(line);
  return line.starts_with(". ") || line.starts_with(") ") ? leadingNumber(digits) : 0;
}

// Plain text, a text column and some PDFs do not mark their headings. One is short and no sentence, row or list item.
bool looksLikeHeading(std::string_view line, std::string_view nextLine) {
  const bool isItem = line.starts_with("- ") || (itemNumberOf(line) > 0 && itemNumberOf(nextLine) > 0);
  const bool runsOn = !nextLine.empty() && text::isAsciiLower(nextLine[0]);
  return text::countColumns(line) <= kHeadingColumns && !endsSentence(line) && !line.ends_with(',') &&
         line.find(':') == std::string_view::npos && !isTableRow(line) && !isItem && !runsOn;
}

// Cuts before each such heading that follows a blank line, and before that a whole sentence or a table.
std::vector<std::string_view> sectionsOf(std::string_view text) {
  std::vector<std::string_view> lines = text::split(text, "\n");
  std::erase_if(lines, text::isBlank);
  std::vector<std::string_view> sections;
  const char* start = text.begin();
  for (std::size_t i = 1; i < lines.size(); ++i) {
    const std::string_view before = text::withoutTrailing(lines[i - 1]);
    const bool followsBlankLine = lines[i].begin() - lines[i - 1].end() > 1;
    if (followsBlankLine && (endsSentence(before) || isTableRow(before)) &&
        looksLikeHeading(text::withoutSurrounding(lines[i]), i + 1 < lines.size() ? lines[i + 1] : "")) {
      sections.emplace_back(std::exchange(start, lines[i].begin()), lines[i].begin());
    }
  }
  sections.emplace_back(start, text.end());
  return sections;
}

// A blank line ends a sentence too, and so do the start of an item in a list and the end of a table's row.
std::vector<std::string> sentencesOf(std::string_view text) {
  std::vector<std::string> sentences;
  std::size_t begin = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string_view rest = text.substr(at + 1);
    const bool endsInStop = std::string_view(".?!").find(text[at]) != std::string_view::npos &&
                            (rest.starts_with(' ') || rest.starts_with('\n')) &&
                            !(rest.size() > 1 && text::isAsciiLower(rest[1]));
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

std::string quoteFrom(const Citation& passage, std::string_view query) {
  std::vector<std::string> sentences;
  std::vector<std::size_t> sectionEnds;  // For each sentence.
  for (const std::string_view section : sectionsOf(withoutHeadings(passage))) {
    std::ranges::move(sentencesOf(section), std::back_inserter(sentences));
    sectionEnds.resize(sentences.size(), sentences.size());
  }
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
         i < sectionEnds[first] && (i == first || text::countCharacters(quote + sentences[i]) < kQuoteCharacters);
         ++i) {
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

}  // namespace coa::ask
