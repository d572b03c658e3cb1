#pragma once

#include <string>
#include <string_view>
#include <vector>

// Just enough of SQL's lexer to tell words from strings, quoted names and comments.
namespace coa::sqltext {

// Of a text that is not empty.
std::string_view firstToken(std::string_view text);
// They make up the whole text. An empty one comes at the end, so that each has a next one.
std::vector<std::string_view> tokensOf(std::string_view text);

bool isWord(std::string_view token);
// White space or a comment.
bool isBlank(std::string_view token);
// As SQL folds a name that has no quotes.
std::string folded(std::string_view word);

}  // namespace coa::sqltext
