#include "sqltext/subqueries.h"

#include <algorithm>
#include <set>

#include "schema/quoting.h"
#include "sqltext/tokens.h"

namespace coa::sqltext {
namespace {

using Tokens = std::vector<std::string_view>;

std::size_t nextToken(const Tokens& tokens, std::size_t i) {
  do {
    ++i;
  } while (i + 1 < tokens.size() && isBlank(tokens[i]));
  return std::min(i, tokens.size() - 1);
}

bool opensSubquery(const Tokens& tokens, std::size_t i) {
  const std::string word = tokens[i] == "(" ? folded(tokens[nextToken(tokens, i)]) : "";
  return word == "select" || word == "with";
}

// The last token, which is empty, when the bracket is never closed.
std::size_t closingBracket(const Tokens& tokens, std::size_t i) {
  for (int depth = 0; i + 1 < tokens.size(); ++i) {
    depth += (tokens[i] == "(" ? 1 : 0) - (tokens[i] == ")" ? 1 : 0);
    if (depth == 0) {
      break;
    }
  }
  return i;
}

std::optional<std::string> identifierOf(std::string_view token) {
  if (token.size() > 2 && token[0] == '"') {
    return std::string(token.substr(1, token.size() - 2));
  }
  return isWord(token) ? std::optional(folded(token)) : std::nullopt;
}

// Each name that stands alone with no alias after it may be that of a table in FROM.
std::set<std::string> declaredNames(const Tokens& tokens) {
  std::set<std::string> names;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::string next = isWord(tokens[i]) || tokens[i][0] == '"' ? folded(tokens[nextToken(tokens, i)]) : ".";
    const bool hasAlias = next == "as" || (isWord(next) && schema::quoteIdentifier(next) == next);
    if (const std::optional<std::string> name = identifierOf(tokens[i]); name && next != "." && !hasAlias) {
      names.insert(*name);
    }
  }
  return names;
}

}  // namespace

std::string quoteSubqueries(std::string_view condition) {
  const Tokens tokens = tokensOf(condition);
  std::string out;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const bool isExists = folded(tokens[i]) == "exists";
    const std::size_t open = isExists ? nextToken(tokens, i) : i;
    if (!opensSubquery(tokens, open)) {
      out += tokens[i];
      continue;
    }
    const std::size_t close = closingBracket(tokens, open);
    if (tokens[close].empty()) {
      return out.append(tokens[i].begin(), condition.end());
    }
    const std::string text(tokens[open].end(), tokens[close].begin());
    out += "(" + std::string(kSubqueryFunction) + "(" +
           schema::quoteString(isExists ? "SELECT EXISTS (" + text + ")" : text) + "))";
    i = close;
  }
  return out;
}

std::string replaceOuterNames(std::string_view subquery, const NameReplacer& replace) {
  const Tokens tokens = tokensOf(subquery);
  const std::set<std::string> declared = declaredNames(tokens);
  std::string out;
  std::string previous;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    const std::size_t first = i;
    std::vector<std::string> parts = {identifierOf(tokens[i]).value_or("")};
    for (; tokens[i + 1] == "." && identifierOf(tokens[i + 2]); i += 2) {
      parts.push_back(*identifierOf(tokens[i + 2]));
    }
    const bool isOuter = parts.size() > 1 && !declared.contains(parts[0]) && previous != "from" && previous != "join";
    const std::string written(tokens[first].begin(), tokens[i].end());
    out += isOuter ? replace(parts).value_or(written) : written;
    previous = isBlank(written) ? previous : folded(written);
  }
  return out;
}

std::string outerMark(std::size_t number) { return std::string(kOuterMark) + std::to_string(number) + "'::text"; }

Marked splitAtOuterMarks(std::string_view sql, std::size_t count) {
  const Tokens tokens = tokensOf(sql);
  Marked marked;
  for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
    // After a quote, the token is only the end of a longer string.
    const bool mayBeMark = tokens[i].starts_with(kOuterMark) && (i == 0 || !tokens[i - 1].ends_with('\''));
    const std::string_view rest(tokens[i].begin(), sql.end());
    std::size_t number = mayBeMark ? 0 : count;
    while (number < count && !rest.starts_with(outerMark(number))) {
      ++number;
    }
    if (number == count) {
      marked.pieces.back() += tokens[i];
    } else {
      marked.marks.push_back(number);
      marked.pieces.emplace_back();
      i += 2;
    }
  }
  return marked;
}

}  // namespace coa::sqltext
