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

}  // namespace coa::sparql
