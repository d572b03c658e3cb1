#include "sqltext/tokens.h"

#include <algorithm>

#include "text/ascii.h"

namespace coa::sqltext {
namespace {

bool startsWord(char c) { return text::isAsciiLetter(c) || c == '_' || static_cast<unsigned char>(c) >= 0x80; }

bool isOfTag(char c) { return startsWord(c) || text::isAsciiDigit(c); }

bool continuesWord(char c) { return isOfTag(c) || c == '$'; }

std::size_t lengthWhile(std::string_view text, bool (*belongs)(char)) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, belongs) - text.begin());
}

std::size_t wordLength(std::string_view text) {
  return lengthWhile(text, startsWord(text[0]) ? continuesWord : isOfTag);
}

std::size_t lengthThrough(std::string_view text, std::size_t from, std::string_view closer) {
  const std::size_t found = text.find(closer, from);
  return found == std::string_view::npos ? text.size() : found + closer.size();
}

std::size_t commentLength(std::string_view text) {
  std::size_t end = 2;
  for (int depth = 1; depth > 0 && end < text.size(); ++end) {
    if (const std::string_view pair = text.substr(end, 2); pair == "/*" || pair == "*/") {
      depth += pair == "/*" ? 1 : -1;
      ++end;
    }
  }
  return end;
}

std::size_t escapedStringLength(std::string_view text) {
  std::size_t end = 2;
  while (end < text.size() && (text[end] != '\'' || text.substr(end, 2) == "''")) {
    end += text[end] == '\\' || text[end] == '\'' ? 2 : 1;
  }
  return end + 1;
}

// A doubled quote reads as two tokens, which is all the same here.
std::size_t tokenLength(std::string_view text) {
  const std::string_view pair = text.substr(0, 2);
  if (pair == "--") {
    return text.find_first_of("\r\n");
  }
  if (pair == "/*") {
    return commentLength(text);
  }
  if (pair == "E'" || pair == "e'") {
    return escapedStringLength(text);
  }
  if (text[0] == '\'' || text[0] == '"') {
    return lengthThrough(text, 1, text.substr(0, 1));
  }
  if (const std::size_t tag = text[0] == '$' ? lengthWhile(text.substr(1), isOfTag) + 1 : 0;
      tag > 0 && text.substr(tag).starts_with('$')) {
    return lengthThrough(text, tag + 1, text.substr(0, tag + 1));
  }
  return pair == "::" ? 2 : std::max<std::size_t>(wordLength(text), 1);
}

}  // namespace

std::string_view firstToken(std::string_view text) { return text.substr(0, tokenLength(text)); }

std::vector<std::string_view> tokensOf(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    text.remove_prefix(tokens.emplace_back(firstToken(text)).size());
  }
  tokens.emplace_back();
  return tokens;
}

bool isWord(std::string_view token) {
  return !token.empty() && startsWord(token[0]) && wordLength(token) == token.size();
}

bool isBlank(std::string_view token) {
  return token.find_first_not_of(" \t\r\n\f") == std::string_view::npos || token.starts_with("--") ||
         token.starts_with("/*");
}

std::string folded(std::string_view word) {
  std::string lower(word);
  std::ranges::transform(lower, lower.begin(),
                         [](char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c | 0x20) : c; });
  return lower;
}

}  // namespace coa::sqltext
