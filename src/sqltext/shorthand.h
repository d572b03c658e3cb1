#pragma once

#include <functional>
#include <string>
#include <string_view>

// What coa adds to SQL's syntax. Strings, quoted names and comments are left alone.
namespace coa::sqltext {

// The parser meets "day:month" as a cast to the type of this name followed by "month".
inline constexpr std::string_view kGrainType = "grain ";

// Plain SQL for an expression with grains, or with a keyword as a table's name, as in order.total.
std::string expandShorthand(std::string_view expression);

// Puts the SQL that `valueOf` gives in the place of each ":name".
std::string replaceParameters(std::string_view sql, const std::function<std::string(const std::string&)>& valueOf);

// An expression without the ":grain" and "AS alias" at its end. The alias is as SQL reads it.
struct Suffixed {
  std::string expression;
  std::string grain;
  std::string alias;
};
Suffixed splitSuffixes(std::string_view text);

// Whether the first word is SELECT or WITH.
bool isSelect(std::string_view text);

}  // namespace coa::sqltext
