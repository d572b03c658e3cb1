#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Subqueries of a condition. They stay text, which the server checks on its own.
namespace coa::sqltext {

// The parser meets each as a call of this function on its text. EXISTS becomes a part of that text.
inline constexpr std::string_view kSubqueryFunction = "subquery";
std::string quoteSubqueries(std::string_view condition);

// Offers each dotted name whose first part the subquery does not declare, and puts the answer, if any, in its place.
using NameReplacer = std::function<std::optional<std::string>(const std::vector<std::string>&)>;
std::string replaceOuterNames(std::string_view subquery, const NameReplacer& replace);

// While it is checked, a text constant stands in for each outer value.
inline constexpr std::string_view kOuterMark = "'coa outer value ";
std::string outerMark(std::size_t number);

// SQL that the server printed, as pieces[0] marks[0] pieces[1] ...
struct Marked {
  std::vector<std::string> pieces{""};
  std::vector<std::size_t> marks;
};
Marked splitAtOuterMarks(std::string_view sql, std::size_t count);

}  // namespace coa::sqltext
