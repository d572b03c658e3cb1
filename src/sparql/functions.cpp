#include "sparql/functions.h"

#include <algorithm>
#include <span>

namespace coa::sparql {
namespace {

// The parser has a rule of its own for each of these.
constexpr auto kOtherOperatorSyntax = std::to_array<FunctionSyntax>({
    {"||", Function::Or},
    {"&&", Function::And},
    {"IN", Function::In},
    {"NOT IN", Function::NotIn},
    {"+", Function::Add},
    {"-", Function::Subtract},
    {"*", Function::Multiply},
    {"/", Function::Divide},
});

}  // namespace

std::string_view nameOf(Function function) {
  using Table = std::span<const FunctionSyntax>;
  for (const Table table :
       {Table(kBuiltInSyntax), Table(kComparisonSyntax), Table(kUnarySyntax), Table(kOtherOperatorSyntax)}) {
    if (const auto found = std::ranges::find(table, function, &FunctionSyntax::function); found != table.end()) {
      return found->name;
    }
  }
  return "custom function";
}

std::optional<Function> builtInNamed(std::string_view iri, std::size_t arguments) {
  constexpr std::string_view kXpath = "http://www.w3.org/2005/xpath-functions#";
  static constexpr auto kXpathSyntax = std::to_array<FunctionSyntax>({
      {"string-length", Function::StrLen},
      {"substring", Function::Substr, 2, 3},
      {"upper-case", Function::UCase},
      {"lower-case", Function::LCase},
      {"starts-with", Function::StrStarts, 2},
      {"ends-with", Function::StrEnds, 2},
      {"contains", Function::Contains, 2},
      {"substring-before", Function::StrBefore, 2},
      {"substring-after", Function::StrAfter, 2},
      {"encode-for-uri", Function::EncodeForUri},
      {"concat", Function::Concat, 0, kAnyArguments},
      {"matches", Function::Regex, 2, 3},
      {"replace", Function::Replace, 3, 4},
      {"abs", Function::Abs},
      {"round", Function::Round},
      {"ceiling", Function::Ceil},
      {"floor", Function::Floor},
      {"year-from-dateTime", Function::Year},
      {"month-from-dateTime", Function::Month},
      {"day-from-dateTime", Function::Day},
      {"hours-from-dateTime", Function::Hours},
      {"minutes-from-dateTime", Function::Minutes},
      {"seconds-from-dateTime", Function::Seconds},
      {"timezone-from-dateTime", Function::Timezone},
      {"year-from-date", Function::Year},
      {"month-from-date", Function::Month},
      {"day-from-date", Function::Day},
  });
  const auto* found =
      std::ranges::find(kXpathSyntax, iri.starts_with(kXpath) ? iri.substr(kXpath.size()) : "", &FunctionSyntax::name);
  const bool fits =
      found != kXpathSyntax.end() && arguments >= found->leastArguments && arguments <= found->mostArguments;
  return fits ? std::optional(found->function) : std::nullopt;
}

}  // namespace coa::sparql
