#pragma once

#include "reader/meaning/frame.h"

// Calls `visit` on each term that has a path from the same root, nested ones included. A condition's query has a root
// of its own and is left out. They take const and mutable things alike.
namespace coa::reader {

template <class SomeConditions, class Visit>
void forTermsOfConditions(SomeConditions& conditions, const Visit& visit);

template <class SomeTerm, class Visit>
void forTermsOf(SomeTerm& term, const Visit& visit) {
  visit(term);
  for (auto& operand : term.operands) {
    forTermsOf(operand, visit);
  }
  forTermsOfConditions(term.filter, visit);
}

template <class SomeCondition, class Visit>
void forTermsOfCondition(SomeCondition& condition, const Visit& visit) {
  if (condition.kind <= ConditionKind::InClass) {
    forTermsOf(condition.subject, visit);
  }
  if (condition.owner) {
    forTermsOf(*condition.owner, visit);
  }
  forTermsOfConditions(condition.parts, visit);
  for (auto& key : condition.within) {
    forTermsOf(key, visit);
  }
}

template <class SomeConditions, class Visit>
void forTermsOfConditions(SomeConditions& conditions, const Visit& visit) {
  for (auto& condition : conditions) {
    forTermsOfCondition(condition, visit);
  }
}

// For a frame or a query.
template <class Whole, class Visit>
void forAllTerms(Whole& whole, const Visit& visit) {
  const auto each = [&](auto& terms) {
    for (auto& term : terms) {
      forTermsOf(term, visit);
    }
  };
  each(whole.outputs);
  each(whole.groups);
  forTermsOfConditions(whole.conditions, visit);
  for (auto& key : whole.order) {
    forTermsOf(key.term, visit);
  }
  if constexpr (requires { whole.pick; }) {
    if (whole.pick) {
      forTermsOf(whole.pick->key.term, visit);
      if (whole.pick->owner) {
        forTermsOf(*whole.pick->owner, visit);
      }
    }
  } else {
    each(whole.partition);
    forTermsOfConditions(whole.having, visit);
  }
}

// The aggregates of a term: itself, or those in its formula.
template <class SomeTerm, class Visit>
void forAggregatesOf(SomeTerm& term, const Visit& visit) {
  if (term.kind == TermKind::Formula && term.aggregate == Aggregate::None) {
    for (auto& operand : term.operands) {
      forAggregatesOf(operand, visit);
    }
  } else if (term.isAggregated()) {
    visit(term);
  }
}

}  // namespace coa::reader
