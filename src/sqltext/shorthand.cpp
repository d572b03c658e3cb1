#include "sqltext/shorthand.h"

#include <vector>

#include "schema/quoting.h"
#include "sqltext/tokens.h"
#include "text/ascii.h"
#include "text/trim.h"

namespace coa::sqltext {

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
    const bool inSlice = i > 0 && (isWord(tokens[i - 1]) || text::isAsciiDigit(tokens[i - 1][0]));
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
  for (const std::string_view token : tokensOf(text::withoutByteOrderMark(text))) {
    if (!isBlank(token) && token != "(") {
      return folded(token) == "select" || folded(token) == "with";
    }
  }
  return false;
}

}  // namespace coa::sqltext
