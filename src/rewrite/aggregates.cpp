#include "rewrite/aggregates.h"

#include <algorithm>
#include <set>

#include "rewrite/expressions.h"
#include "rewrite/functions.h"
#include "rewrite/ordering.h"
#include "rewrite/unify.h"
#include "rewrite/values.h"

namespace coa::rewrite {
namespace {

using rdf::ValueSpace;
using Kind = sparql::Aggregate::Kind;

// Each repeats the aggregates, and whatever is joined with them later.
constexpr std::size_t kMostSeparateGroupings = 8;

ExprPtr countOf(Exprs values, bool distinct = false) {
  return sql::aggregate("count", std::move(values), TypeKind::BigInt, distinct);
}

ExprPtr isZero(const ExprPtr& count) { return sql::equal(count, sql::integerLiteral(0)); }

// True for a group in which none of the forms applies.
ExprPtr noneOf(const std::vector<Form>& forms) {
  Exprs tests;
  std::ranges::transform(forms, std::back_inserter(tests),
                         [](const Form& form) { return isZero(countOf({form.values[0]})); });
  return sql::allOf(tests);
}

ExprPtr countSolutions(Terms terms, bool distinct, const Context& context) {
  std::erase_if(terms, [&](const auto& entry) { return context.isHidden(entry.first); });
  Exprs values = valuesOf(terms);
  if (values.empty()) {
    values.push_back(sql::integerLiteral(1));
  }
  return distinct ? countOf({sql::row(std::move(values))}, true) : countOf({});
}

// No two forms give the same term, so their counts add up, distinct or not.
ExprPtr countTerms(const Term& term, bool distinct) {
  ExprPtr total;
  for (const Form& form : term.forms) {
    const ExprPtr count = distinct && form.values.size() > 1
                              ? sql::filtered(countOf({sql::row(form.values)}, true), applies(form, term))
                              : countOf({form.values[0]}, distinct);
    total = total ? sql::binary(total, "+", count, TypeKind::BigInt) : count;
  }
  return total ? total : sql::literal("0", TypeKind::BigInt);
}

ExprPtr totalOf(const sparql::Aggregate& aggregate, const ExprPtr& value) {
  const bool isSum = aggregate.kind == Kind::Sum;
  const TypeKind exact = isSum && value->type.kind <= TypeKind::Integer ? TypeKind::BigInt : TypeKind::Numeric;
  return sql::aggregate(isSum ? "sum" : "avg", {value}, value->type.isFloat() ? TypeKind::Double : exact,
                        aggregate.distinct);
}

// All the numbers of a space or a narrower one, as one value.
ExprPtr numbersUpTo(ValueSpace space, const std::vector<Form>& numbers, Constants& constants) {
  const bool isExact = space <= ValueSpace::Decimal;
  Exprs values;
  for (const Form& form : numbers) {
    if (form.space() <= space) {
      values.push_back(isExact && numbers.size() == 1
                           ? valueOf(form, constants)
                           : numberIn(isExact ? space : ValueSpace::Double, form, constants));
    }
  }
  return sql::coalesce(values);
}

// SUM or AVG, in the widest type that the group holds. Unbound values are skipped, as in SQL.
Term total(const sparql::Aggregate& aggregate, const Term& term, bool mayBeEmpty, Constants& constants) {
  std::vector<Form> numbers;
  std::vector<Form> others;
  std::ranges::partition_copy(term.forms, std::back_inserter(numbers), std::back_inserter(others), &Form::isNumber);
  Exprs valid{noneOf(others)};
  std::set<ValueSpace> spaces;
  for (const Form& form : numbers) {
    spaces.insert(form.space());
    if (const ExprPtr value = valueOf(form, constants); value != form.values[0]) {
      valid.push_back(sql::equal(countOf({value}), countOf({form.values[0]})));
    }
  }
  if (spaces.empty()) {
    return computedTerm(literalForm(
        sql::when(mayBeEmpty ? isZero(countOf({})) : sql::boolean(false), sql::integerLiteral(0)), rdf::kXsdInteger));
  }
  std::vector<Form> results;
  for (const ValueSpace space : spaces) {
    std::vector<Form> own;
    std::vector<Form> wider;
    for (const Form& form : numbers) {
      if (form.space() >= space) {
        (form.space() == space ? own : wider).push_back(form);
      }
    }
    ExprPtr value = totalOf(aggregate, numbersUpTo(space, numbers, constants));
    const bool isNarrowest = space == *spaces.begin();
    if (isNarrowest && mayBeEmpty) {
      const ExprPtr zero = sql::literal("0", value->type);
      value = sql::coalesce({value, term.certain ? zero : sql::when(isZero(countOf({})), zero)});
    }
    const ExprPtr isWidest = sql::allOf({noneOf(wider), isNarrowest ? sql::boolean(true) : sql::negate(noneOf(own))});
    const bool isMean = aggregate.kind == Kind::Avg && space == ValueSpace::Integer;
    results.push_back(literalForm(sql::when(sql::allOf({sql::allOf(valid), isWidest}), value),
                                  datatypeOf(isMean ? ValueSpace::Decimal : space)));
  }
  return combine(std::move(results), constants);
}

Term groupConcat(const sparql::Aggregate& aggregate, const Term& term, Constants& constants) {
  Exprs texts{sql::null(TypeKind::Text)};
  std::vector<Form> blanks;
  for (const Form& form : term.forms) {
    if (form.kind == rdf::TermKind::Blank) {
      blanks.push_back(form);
    } else {
      texts.push_back(textOf(form, constants));
    }
  }
  const ExprPtr joined = sql::aggregate("string_agg", {sql::coalesce(texts), sql::textLiteral(aggregate.separator)},
                                        TypeKind::Text, aggregate.distinct);
  return computedTerm(stringForm(sql::when(noneOf(blanks), sql::coalesce({joined, sql::textLiteral("")}))));
}

Term aggregateTerm(const sparql::Aggregate& aggregate, const Terms& terms, bool mayBeEmpty, const Scope& scope,
                   Context& context) {
  if (!aggregate.argument) {
    return computedTerm(literalForm(countSolutions(terms, aggregate.distinct, context), rdf::kXsdInteger));
  }
  Term term = evaluate(*aggregate.argument, terms, scope, context);
  for (Form& form : term.forms) {
    form = materialized(form, context.constants);
  }
  switch (aggregate.kind) {
    case Kind::Count:
      return computedTerm(literalForm(countTerms(term, aggregate.distinct), rdf::kXsdInteger));
    case Kind::Sum:
    case Kind::Avg:
      return total(aggregate, term, mayBeEmpty, context.constants);
    case Kind::GroupConcat:
      return groupConcat(aggregate, term, context.constants);
    default:
      return extreme(term, aggregate.kind == Kind::Max, context);
  }
}

Branch groupTogether(const sparql::Group& group, Solutions input, const Scope& scope, Context& context) {
  // In a block of its own, so that each key is a column and whatever is computed from the keys is plainly grouped.
  Branch branch = close(unite(std::move(input), context), context);
  Terms results;
  Exprs keys;
  for (const sparql::Variable key : group.keys) {
    if (const auto found = branch.terms.find(key.id); found != branch.terms.end()) {
      for (const Form& form : found->second.forms) {
        keys.insert(keys.end(), form.values.begin(), form.values.end());
      }
      results.insert(*found);
    }
  }
  for (const sparql::Aggregate& aggregate : group.aggregates) {
    results[aggregate.result.id] = aggregateTerm(aggregate, branch.terms, group.keys.empty(), scope, context);
  }
  if (keys.empty() && !group.keys.empty()) {
    branch.block.having.push_back(sql::negate(isZero(countOf({}))));
  }
  branch.block.groupBy = std::move(keys);
  branch.terms = std::move(results);
  return close(std::move(branch), context);
}

}  // namespace

Solutions translateGroup(const sparql::Group& group, Solutions input, const Scope& scope, Context& context) {
  std::set<int> keys;
  std::ranges::transform(group.keys, std::inserter(keys, keys.end()), &sparql::Variable::id);
  std::vector<Solutions> parts = context.rewrites ? overlappingGroups(input, keys, context) : std::vector<Solutions>();
  if (parts.empty() || parts.size() > kMostSeparateGroupings) {
    return {groupTogether(group, std::move(input), scope, context)};
  }
  Solutions groups;
  for (Solutions& part : parts) {
    groups.push_back(groupTogether(group, std::move(part), scope, context));
  }
  return groups;
}

}  // namespace coa::rewrite
