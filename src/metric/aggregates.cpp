#include "metric/aggregates.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>

#include "metric/allowlist.h"

namespace coa::metric {
namespace {

bool isCallOf(const relational::ExprPtr& aggregation, std::initializer_list<std::string_view> names) {
  const relational::Expr& call = *callOf(aggregation);
  return call.kind == relational::ExprKind::Aggregate &&
         std::ranges::count(names, std::string_view(call.text).substr(call.text.find('.') + 1)) > 0;
}

}  // namespace

relational::ExprPtr callOf(const relational::ExprPtr& aggregation) {
  return aggregation->kind == relational::ExprKind::Filtered ? aggregation->arguments[0] : aggregation;
}

bool isCount(const relational::ExprPtr& aggregation) { return isCallOf(aggregation, {"count", "regr_count"}); }

bool addsUp(const relational::ExprPtr& aggregation) {
  return isCallOf(aggregation, {"sum", "count"}) && !callOf(aggregation)->traits.distinct;
}

bool isExtreme(const relational::ExprPtr& aggregation) {
  return isCallOf(aggregation, {"min", "max", "bool_and", "bool_or", "every", "bit_and", "bit_or"});
}

relational::Exprs partsOfAverage(const relational::ExprPtr& aggregation) {
  const relational::ExprPtr call = callOf(aggregation);
  if (!isCallOf(call, {"avg"}) || call->traits.distinct) {
    return {};
  }
  const relational::ExprPtr filter = call == aggregation ? relational::boolean(true) : aggregation->arguments[1];
  // avg adds up reals with twice their precision, and sum does not.
  const relational::ExprPtr& value = call->arguments[0];
  const relational::ExprPtr term = value->type.isFloat() ? relational::cast(value, schema::TypeKind::Double) : value;
  return {relational::filtered(callAggregate("sum", {term}, false), filter),
          relational::filtered(callAggregate("count", {value}, false), filter)};
}

}  // namespace coa::metric
