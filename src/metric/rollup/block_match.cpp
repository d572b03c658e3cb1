#include "metric/rollup/block_match.h"

#include <algorithm>
#include <utility>

#include "base/cancellation.h"
#include "metric/aggregates.h"
#include "metric/allowlist.h"
#include "metric/rollup/periods.h"
#include "metric/subexpressions.h"
#include "relational/keys.h"

namespace coa::metric::rollup {
namespace {

namespace rel = relational;
using rel::ExprKind;
using rel::ExprPtr;
using rel::Exprs;
using rel::TypeKind;

// A group keeps only one of 1.0 and 1.00, or of 'a' and 'A' in citext.
bool hasEqualsThatDiffer(const schema::Type& type) {
  return type.kind == TypeKind::Numeric || type.isFloat() || type.kind == TypeKind::Interval ||
         type.kind == TypeKind::Jsonb || type.kind == TypeKind::Other || (type.detail && type.detail->looseEquality);
}

bool onlyCompares(const rel::Expr& expr) {
  return expr.kind == ExprKind::In || expr.kind == ExprKind::IsNotNull ||
         (expr.kind == ExprKind::Operator && expr.text.find_first_not_of("<=>") == std::string::npos);
}

// Its functions give null for what the table cannot tell.
class Match {
 public:
  Match(const rel::Select& block, const Speller& speller, Shape shape, rel::Scan table, Context& context)
      : block_(block), speller_(speller), shape_(std::move(shape)), table_(std::move(table)), context_(context) {}

  std::optional<rel::Select> rewritten() && {
    result_ = block_;
    result_.from = {rel::makeRelation(table_)};
    if (!keepOtherJoins() || !findRows()) {
      return std::nullopt;
    }
    for (ExprPtr& key : *result_.groupBy) {
      key = overKeys(key);
      if (!key) {
        return std::nullopt;
      }
    }
    bool isWhole = true;
    const auto rewrite = [&](ExprPtr& expr) { isWhole = isWhole && (expr = overGroups(expr)); };
    std::ranges::for_each(result_.having, rewrite);
    std::ranges::for_each(result_.outputs, rewrite, &rel::Output::value);
    std::ranges::for_each(result_.order, rewrite, &rel::SortKey::value);
    return isWhole ? std::optional(std::move(result_)) : std::nullopt;
  }

 private:
  // A table that the rollup lacks is joined to its keys.
  bool keepOtherJoins() {
    result_.leftJoins.clear();
    summarised_ = block_.from;
    for (std::size_t i = 0; i < block_.leftJoins.size(); ++i) {
      const rel::LeftJoin& join = block_.leftJoins[i];
      shape_.repeatingJoins.erase(speller_.leftJoins()[i]);
      if (shape_.joins.contains(speller_.leftJoins()[i])) {
        summarised_.push_back(join.input);
        continue;
      }
      const std::optional<Exprs> on = allOverKeys(join.on, {});
      if (!on || !rel::matchesAtMostOnce(join)) {
        return false;
      }
      result_.leftJoins.push_back({join.input, *on});
    }
    return shape_.repeatingJoins.empty();
  }

  // A condition that the keys cannot tell, such as a metric's own filter, may be known to a stored count.
  bool findRows() {
    result_.where.clear();
    for (const ExprPtr& condition : block_.where) {
      if (const ExprPtr onKeys = overKeys(condition)) {
        rel::addCondition(result_.where, onKeys);
      }
    }
    ExprPtr hasRows = hasRowsThatMeet(block_.where);
    // Metrics with different filters want the rows that any of them does.
    if (!hasRows && !block_.where.empty() && block_.where.back()->kind == ExprKind::Or) {
      hasRows = withEachArgument(block_.where.back(), [this](const ExprPtr& alternative) {
        Exprs conditions(block_.where.begin(), block_.where.end() - 1);
        rel::addCondition(conditions, alternative);
        const ExprPtr test = hasRowsThatMeet(conditions);
        return test ? rel::allOf({test, overKeysWherePossible(alternative)}) : nullptr;
      });
    }
    if (hasRows) {
      rel::addCondition(result_.where, hasRows);
    }
    return hasRows != nullptr;
  }

  ExprPtr overKeysWherePossible(const ExprPtr& condition) const {
    Exprs parts;
    rel::addCondition(parts, condition);
    std::ranges::transform(parts, parts.begin(), [this](const ExprPtr& part) { return overKeys(part); });
    std::erase(parts, nullptr);
    return rel::allOf(parts);
  }

  // Among the table's rows that meet those of the conditions which are on keys.
  ExprPtr hasRowsThatMeet(const Exprs& conditions) const {
    const std::optional<std::size_t> count = findTotal(rowCount(), conditions);
    if (!count) {
      return nullptr;
    }
    // A table with no keys has its row even where nothing was counted, and that must not make a group.
    const bool mayBeOfNothing = shape_.keys.empty() && !block_.groupBy->empty();
    return shape_.totals[*count].conditions == shape_.conditions && !mayBeOfNothing
               ? rel::boolean(true)
               : rel::compare(totalAt(*count), ">", rel::integerLiteral(0));
  }

  // A total that was stored under some of the conditions, where the keys can tell the rest.
  std::optional<std::size_t> findTotal(const ExprPtr& call, const Exprs& conditions) const {
    const std::string spelling = speller_.spell(call);
    const Spellings wanted = speller_.spellAll(conditions);
    for (std::size_t i = 0; i < shape_.totals.size(); ++i) {
      const Shape::Total& total = shape_.totals[i];
      if (total.call == spelling && std::ranges::includes(wanted, total.conditions) &&
          allOverKeys(conditions, total.conditions)) {
        return i;
      }
    }
    return std::nullopt;
  }

  ExprPtr keyAt(std::size_t index) const { return table_.columnAt(static_cast<int>(index)); }
  ExprPtr totalAt(std::size_t index) const { return keyAt(shape_.keys.size() + index); }

  bool isSummarised(const ExprPtr& expr) const {
    return std::ranges::any_of(summarised_, [&](const rel::RelationPtr& input) { return rel::mentions(expr, *input); });
  }

  ExprPtr keyFor(const ExprPtr& expr) const {
    const auto key = std::ranges::find(shape_.keys, speller_.spell(expr), &Shape::Key::value);
    return key != shape_.keys.end() ? keyAt(key - shape_.keys.begin()) : nullptr;
  }

  // The start of a period stands for every time within it.
  ExprPtr overPeriod(const ExprPtr& expr) const {
    for (const Shape::Key& key : shape_.keys) {
      const std::optional<Grain> grain = findGrain(key.grain);
      const ExprPtr time = grain ? timeThatPeriodsDecide(expr, *grain, context_) : nullptr;
      if (const ExprPtr start = time ? keyFor(context_.calendar.atGrain(time, *grain)) : nullptr) {
        const ExprPtr result =
            replaced(expr, time,
                     time->type.kind == TypeKind::Date
                         ? rel::cast(start, TypeKind::Date)
                         : context_.calendar.comparableWith(rel::cast(start, TypeKind::Timestamp), time->type));
        return isSummarised(result) ? nullptr : result;
      }
    }
    return nullptr;
  }

  // A subquery is kept where all that it reads of the block is keys.
  ExprPtr subqueryOverKeys(const ExprPtr& subquery) const {
    rel::Substitution keys;
    for (const rel::RelationPtr& input : summarised_) {
      const auto* scan = input->as<rel::Scan>();
      for (int i = 0; scan != nullptr && std::cmp_less(i, scan->table->columns.size()); ++i) {
        if (const ExprPtr key = keyFor(scan->columnAt(i)); key && !hasEqualsThatDiffer(key->type)) {
          keys[scan->firstColumn + i] = key;
        }
      }
    }
    const ExprPtr result = rel::substitute(subquery, keys);
    return isSummarised(result) ? nullptr : result;
  }

  template <class Rewrite>
  static ExprPtr withEachArgument(const ExprPtr& expr, Rewrite rewrite) {
    Exprs arguments;
    for (const ExprPtr& argument : expr->arguments) {
      if (!arguments.emplace_back(rewrite(argument))) {
        return nullptr;
      }
    }
    return arguments.empty() ? expr : rel::withArguments(*expr, std::move(arguments));
  }

  // An expression over one of the block's rows.
  ExprPtr overKeys(const ExprPtr& expr) const {
    base::checkpoint();
    if (!isSummarised(expr)) {
      return expr->traits.isVolatile ? nullptr : expr;
    }
    if (ExprPtr key = keyFor(expr)) {
      return key;
    }
    if (ExprPtr ofPeriod = overPeriod(expr)) {
      return ofPeriod;
    }
    if (expr->query || expr->arguments.empty() || expr->traits.isVolatile) {
      return expr->query ? subqueryOverKeys(expr) : nullptr;
    }
    return withEachArgument(expr, [&](const ExprPtr& argument) -> ExprPtr {
      const ExprPtr value = overKeys(argument);
      const bool mayDiffer = value && value != argument && value->kind == ExprKind::Column &&
                             hasEqualsThatDiffer(value->type) && !onlyCompares(*expr);
      return mayDiffer ? nullptr : value;
    });
  }

  std::optional<Exprs> allOverKeys(const Exprs& conditions, const Spellings& alreadyMet) const {
    Exprs rest;
    for (const ExprPtr& condition : conditions) {
      if (!alreadyMet.contains(speller_.spell(condition)) && !rest.emplace_back(overKeys(condition))) {
        return std::nullopt;
      }
    }
    return rest;
  }

  // An expression over one of the block's groups.
  ExprPtr overGroups(const ExprPtr& expr) const {
    base::checkpoint();
    for (std::size_t i = 0; i < block_.groupBy->size(); ++i) {
      if (rel::same(expr, (*block_.groupBy)[i])) {
        return (*result_.groupBy)[i];
      }
    }
    if (rel::isAggregateCall(expr)) {
      return overTotals(splitFilter(expr));
    }
    if (expr->kind == ExprKind::Window || expr->arguments.empty()) {
      return expr->kind == ExprKind::Window || isSummarised(expr) ? nullptr : expr;
    }
    return withEachArgument(expr, [this](const ExprPtr& argument) { return overGroups(argument); });
  }

  ExprPtr overTotals(const FilteredCall& wanted) const {
    const ExprPtr& call = wanted.call;
    if (const Exprs parts = partsOfAverage(call); !parts.empty()) {
      const ExprPtr sum = overTotals({parts[0], wanted.conditions});
      const ExprPtr count = overTotals({parts[1], wanted.conditions});
      if (!sum || !count) {
        return nullptr;
      }
      // The sum is null where the count is 0.
      return rel::binary(sum->type.isInteger() ? rel::cast(sum, TypeKind::Numeric) : sum, "/", count, call->type);
    }
    if (ExprPtr merged = mergedTotal(wanted)) {
      return merged;
    }
    if (!isExtreme(call) && !(call->text == "pg_catalog.count" && call->traits.distinct)) {
      return nullptr;
    }
    // Of keys, such as count(DISTINCT customer) from a rollup by customer. Here each condition must be on keys too.
    const std::optional<Exprs> filter = allOverKeys(wanted.conditions, speller_.spellAll(block_.where));
    const ExprPtr ofKeys = withEachArgument(call, [this](const ExprPtr& argument) { return overKeys(argument); });
    return filter && ofKeys ? rel::filtered(ofKeys, rel::allOf(*filter)) : nullptr;
  }

  ExprPtr mergedTotal(const FilteredCall& wanted) const {
    const ExprPtr& call = wanted.call;
    if (!addsUp(call) && !isExtreme(call) && !hasOneRowPerGroup()) {
      return nullptr;
    }
    const Spellings own = speller_.spellAll(wanted.conditions);
    Exprs conditions = wanted.conditions;
    std::ranges::copy_if(block_.where, std::back_inserter(conditions), [&](const ExprPtr& condition) {
      return shape_.conditions.contains(speller_.spell(condition)) || !isImpliedChoice(condition, own, speller_);
    });
    const std::optional<std::size_t> total = findTotal(call, conditions);
    if (!total) {
      return nullptr;
    }
    return merge(call, totalAt(*total), rel::allOf(*allOverKeys(wanted.conditions, shape_.totals[*total].conditions)));
  }

  static ExprPtr merge(const ExprPtr& call, const ExprPtr& stored, const ExprPtr& filter) {
    const ExprPtr aggregate =
        addsUp(call) ? callAggregate("sum", {stored}, false)
                     : rel::aggregate(isExtreme(call) ? call->text : "coa_runtime.sole", {stored}, stored->type);
    const bool widens = addsUp(call) && stored->type.kind == TypeKind::BigInt;
    const ExprPtr merged = rel::cast(rel::filtered(aggregate, filter), widens ? stored->type : aggregate->type);
    return isCount(call) ? rel::coalesce({merged, rel::integerLiteral(0)}) : merged;
  }

  // Whether each key is grouped by, or equal to a constant. Only then does a median or distinct count stay true.
  bool hasOneRowPerGroup() const {
    Exprs fixed = *result_.groupBy;
    for (const ExprPtr& condition : result_.where) {
      if (const auto sides = rel::equatedBy(condition); sides && rel::isConstant(sides->second)) {
        fixed.push_back(sides->first);
      }
    }
    for (std::size_t i = 0; i < shape_.keys.size(); ++i) {
      if (std::ranges::none_of(fixed, [&](const ExprPtr& value) { return rel::same(value, keyAt(i)); })) {
        return false;
      }
    }
    return true;
  }

  const rel::Select& block_;
  const Speller& speller_;
  Shape shape_;
  rel::Scan table_;
  Context& context_;
  std::vector<rel::RelationPtr> summarised_;  // The inputs that the table stands for.
  rel::Select result_;
};

}  // namespace

std::optional<rel::Select> matchBlock(const rel::Select& block, const Speller& speller, Shape shape, rel::Scan table,
                                      Context& context) {
  return Match(block, speller, std::move(shape), std::move(table), context).rewritten();
}

}  // namespace coa::metric::rollup
