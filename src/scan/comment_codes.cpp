// Codes as people explain them in comments: "O=open R=recalled", "1: new; 2: paid", "A (active), closed (C)".

#include <algorithm>

#include "base/cancellation.h"
#include "scan/steps.h"
#include "text/ascii.h"
#include "text/trim.h"
#include "text/unicode.h"

namespace coa::scan {
namespace {

constexpr std::string_view kPadding = " \t\r'\"`";

std::string_view unpadded(std::string_view words) { return text::withoutSurrounding(words, kPadding); }

std::string_view lastWordOf(std::string_view text) {
  text = unpadded(text);
  return text.substr(text.find_last_of(" \t(['\"`:/") + 1);
}

class CommentReader {
 public:
  explicit CommentReader(const std::vector<std::string>& knownCodes) : knownCodes_(knownCodes) {}

  void readClause(std::string_view clause) {
    base::checkpoint();
    for (const std::string_view sign : {"=>", "->", "→", "=", " means ", " for ", " - ", " – ", ":", "-"}) {
      if (readPairs(clause, sign)) {
        return;
      }
    }
    readBrackets(clause);
  }

  Meanings result() && { return meanings_.size() > 1 || anyKnown_ ? std::move(meanings_) : Meanings(); }

 private:
  bool isKnown(std::string_view word) const { return std::ranges::find(knownCodes_, word) != knownCodes_.end(); }

  bool isCode(std::string_view word) const {
    const auto isCodeCharacter = [](char c) { return (c >= 'A' && c <= 'Z') || text::isAsciiDigit(c); };
    const std::string_view body = word.starts_with('-') ? word.substr(1) : word;
    return isKnown(word) || (!body.empty() && body.size() <= 4 && std::ranges::all_of(body, isCodeCharacter));
  }

  bool add(std::string_view code, std::string_view words) {
    constexpr std::size_t kLongest = 60;
    words = words.substr(0, std::min(words.find(". "), words.find('(')));
    words = text::withoutSurrounding(words, " \t\r'\"`.)]/");
    for (const std::string_view conjunction : {" or", " and"}) {
      words = words.ends_with(conjunction) ? unpadded(words.substr(0, words.size() - conjunction.size())) : words;
    }
    const bool hasLetter = !text::isAscii(words) || std::ranges::any_of(words, text::isAsciiLetter);
    const bool isNoValue = code == "NULL" && !isKnown(code);
    if (!isCode(code) || isNoValue || !hasLetter || text::countCharacters(words) > kLongest) {
      return false;
    }
    anyKnown_ = anyKnown_ || isKnown(code);
    meanings_.try_emplace(std::string(code), Words{std::string(words)});
    return true;
  }

  // The words of one code run up to the next code.
  bool readPairs(std::string_view clause, std::string_view sign) {
    std::vector<std::pair<std::string_view, std::size_t>> codes;  // Each with the place of its words.
    for (std::size_t start = 0, at = clause.find(sign); at != std::string_view::npos; at = clause.find(sign, start)) {
      const std::string_view code = lastWordOf(clause.substr(start, at - start));
      start = at + sign.size();
      // A hyphen is as often a part of a word or a format.
      if (sign == "-" ? isKnown(code) : isCode(code)) {
        codes.emplace_back(code, start);
      }
    }
    bool found = false;
    for (std::size_t i = 0; i < codes.size(); ++i) {
      const std::size_t end = i + 1 < codes.size() ? codes[i + 1].first.data() - clause.data() : clause.size();
      found = add(codes[i].first, clause.substr(codes[i].second, end - codes[i].second)) || found;
    }
    return found;
  }

  void readBrackets(std::string_view clause) {
    for (std::size_t close = clause.find(')'); close != std::string_view::npos; close = clause.find(')')) {
      const std::size_t open = clause.rfind('(', close);
      if (open != std::string_view::npos) {
        const std::string_view inside = unpadded(clause.substr(open + 1, close - open - 1));
        std::string_view before = clause.substr(0, open);
        before = unpadded(before.substr(before.find_last_of(":(") + 1));
        before = before.starts_with("or ") ? before.substr(3) : before;
        if (isKnown(inside)) {
          add(inside, before);
        } else if (!isCode(inside)) {
          add(lastWordOf(before), inside);
        }
      }
      clause = clause.substr(close + 1);
    }
  }

  const std::vector<std::string>& knownCodes_;
  Meanings meanings_;
  bool anyKnown_ = false;
};

}  // namespace

Meanings meaningsInComment(std::string_view comment, const std::vector<std::string>& knownCodes) {
  CommentReader reader(knownCodes);
  for (std::size_t start = 0; start < comment.size();) {
    const std::size_t end = std::min(comment.find_first_of(",;|\n", start), comment.size());
    reader.readClause(comment.substr(start, end - start));
    start = end + 1;
  }
  return std::move(reader).result();
}

}  // namespace coa::scan
