#include "sqltext/shorthand.h"

#include <algorithm>
#include <vector>

#include "schema/quoting.h"

namespace coa::sqltext {
namespace {

bool startsWord(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || static_cast<unsigned char>(c) >= 0x80;
}

bool continuesWord(char c) { return startsWord(c) || (c >= '0' && c <= '9'); }

std::size_t wordLength(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, continuesWord) - text.begin());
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
    return lengthThrough(text, 2, "\n");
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
  if (const std::size_t tag = text[0] == '$' ? wordLength(text.substr(1)) + 1 : 0;
      tag > 0 && text.substr(tag).starts_with('$')) {
    return lengthThrough(text, tag + 1, text.substr(0, tag + 1));
  }
  return pair == "::" ? 2 : std::max<std::size_t>(wordLength(text), 1);
}

// With an empty token at the end, so that each has a next one.
std::vector<std::string_view> tokensOf(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    text.remove_prefix(tokens.emplace_back(text.substr(0, tokenLength(text))).size());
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

}  // namespace

std::string expandShorthand(std::string_view expression) {
  const std::vector<std::string_view> tokens = tokensOf(expression);
  std::string sql;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    if (tokens[i] == ":" && isWord(tokens[i + 1])) {
      sql += "::" + schema::quoteIdentifier(std::string(kGrainType) + folded(tokens[++i]));
    } else if (isWord(tokens[i]) && tokens[i + 1] == ".") {
      sql += schema::quoteIdentifier(folded(tokens[i]));
    } else {
      sql += tokens[i];
    }
  }
  return sql;
}

std::string replaceParameters(std::string_view sql, const std::function<std::string(const std::string&)>& valueOf) {
  const std::vector<std::string_view> tokens = tokensOf(sql);
  std::string out;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const bool inSlice = i > 0 && continuesWord(tokens[i - 1][0]);
    if (tokens[i] == ":" && isWord(tokens[i + 1]) && !inSlice) {
      out += valueOf(std::string(tokens[++i]));
    } else {
      out += tokens[i];
    }
  }
  return out;
}

Suffixed splitSuffixes(std::string_view text) {
  std::vector<std::string_view> tokens = tokensOf(text);
  std::erase_if(tokens, isBlank);
  Suffixed split;
  std::size_t end = tokens.size();
  std::size_t alias = end;
  while (alias > 0 && tokens[alias - 1].starts_with('"') && tokens[alias - 1].size() > 1) {
    --alias;
  }
  alias -= alias == end && end > 0 && isWord(tokens[end - 1]) ? 1 : 0;
  if (alias < end && alias > 1 && folded(tokens[alias - 1]) == "as") {
    for (std::size_t i = alias; i < end; ++i) {
      split.alias += i > alias ? "\"" : "";
      split.alias += isWord(tokens[i]) ? folded(tokens[i]) : std::string(tokens[i].substr(1, tokens[i].size() - 2));
    }
    end = alias - 1;
  }
  if (end > 2 && tokens[end - 2] == ":" && isWord(tokens[end - 1])) {
    split.grain = folded(tokens[end - 1]);
    end -= 2;
  }
  if (end > 0) {
    split.expression.assign(tokens[0].begin(), tokens[end - 1].end());
  }
  return split;
}

bool isSelect(std::string_view text) {
  for (const std::string_view token : tokensOf(text)) {
    if (!isBlank(token) && token != "(") {
      return folded(token) == "select" || folded(token) == "with";
    }
  }
  return false;
}

}  // namespace coa::sqltext
