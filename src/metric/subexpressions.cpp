#include "metric/subexpressions.h"

#include <algorithm>

#include "base/cancellation.h"
#include "relational/traversal.h"

namespace coa::metric {
namespace {

namespace rel = relational;
using rel::ExprPtr;
using rel::Exprs;

bool readsOnly(const ExprPtr& value, const Exprs& inputs) {
  base::checkpoint();
  return std::ranges::any_of(inputs, [&](const ExprPtr& input) { return rel::same(value, input); }) ||
         (value->kind != rel::ExprKind::Column && !value->query &&
          std::ranges::all_of(value->arguments, [&](const ExprPtr& argument) { return readsOnly(argument, inputs); }));
}

}  // namespace

bool isFunctionOf(const ExprPtr& value, const Exprs& inputs) {
  return readsOnly(value, inputs) && !rel::columnsOf(value).empty();
}

ExprPtr replaced(const ExprPtr& value, const ExprPtr& part, const ExprPtr& replacement) {
  base::checkpoint();
  return rel::same(value, part) ? replacement : rel::rewriteArguments(value, [&](const ExprPtr& argument) {
    return replaced(argument, part, replacement);
  });
}

}  // namespace coa::metric
