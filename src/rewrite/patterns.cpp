#include "rewrite/patterns.h"

#include <algorithm>

#include "base/cancellation.h"
#include "base/overloaded.h"
#include "relational/nullability.h"
#include "rewrite/aggregates.h"
#include "rewrite/dataset.h"
#include "rewrite/expressions.h"
#include "rewrite/functions.h"
#include "rewrite/inline_data.h"
#include "rewrite/modifiers.h"
#include "rewrite/paths.h"
#include "rewrite/reasoning.h"
#include "rewrite/service.h"

namespace coa::rewrite {
namespace {

// A bound expression heavier than this is computed once in a subquery, so that a chain of BINDs cannot double at each
// step.
constexpr std::size_t kHeaviestInlinedValue = 400;

bool mustBeComputedOnce(const Term& term) {
  return std::ranges::any_of(term.forms, [](const Form& form) {
    return std::ranges::any_of(form.values, [](const ExprPtr& value) {
      return value->traits.isVolatile || value->weight > kHeaviestInlinedValue;
    });
  });
}

Branch fenced(Branch branch, Context& context) {
  branch.block.offset = 0;
  return close(std::move(branch), context);
}

bool isAlwaysBound(const Term& term, const Terms& terms) {
  if (term.certain || term.forms.size() != 1) {
    return term.certain;
  }
  sql::ColumnSet nonNull;
  for (const auto& [variable, other] : terms) {
    if (other.certain && other.forms.size() == 1) {
      sql::addNonNullWhenTrue(other.forms[0].values, nonNull);
    }
  }
  return sql::isNeverNull(term.forms[0].values[0], nonNull);
}

// EXISTS over each branch that can meet the condition.
template <class Condition>
ExprPtr anyExists(const Solutions& solutions, Condition conditionFor) {
  Exprs tests;
  for (Branch branch : solutions) {
    if (branch.restrict(conditionFor(branch))) {
      tests.push_back(sql::exists(sql::makeRelation(std::move(branch.block))));
    }
  }
  return sql::anyOf(tests);
}

// The pattern whose solutions this one takes as they are, in the same scope.
const sparql::Pattern* builtOn(const sparql::Pattern& pattern) {
  return std::visit(base::Overloaded{
                        [](const sparql::Filter& filter) { return filter.input.get(); },
                        [](const sparql::Extend& extend) { return extend.input.get(); },
                        [](const sparql::LeftJoin& join) { return join.left.get(); },
                        [](const sparql::Minus& minus) { return minus.left.get(); },
                        [](const auto& /*other*/) -> const sparql::Pattern* { return nullptr; },
                    },
                    pattern.node);
}

class PatternTranslator {
 public:
  // `input` has the solutions of what the pattern builds on, if it builds on anything.
  PatternTranslator(Solutions& input, const Scope& scope, Context& context)
      : input_(input), scope_(scope), context_(context) {}

  Solutions operator()(const sparql::Bgp& bgp) const {
    return bgp.triples.empty() ? emptyPattern(scope_, context_) : translateWithReasoning(bgp, scope_, context_);
  }
  Solutions operator()(const sparql::Values& values) const { return translateValues(values, context_); }

  Solutions operator()(const sparql::Join& pattern) const {
    Solutions solutions(1);
    Scope scope = scope_;
    // Inline data goes last, where it can become a condition. What it says of its variables counts from the start.
    wantInlineData(pattern, scope);
    for (const sparql::PatternPtr& operand : pattern.operands) {
      // A SERVICE takes its endpoints from there, whatever else has bound the variable since.
      if (std::holds_alternative<sparql::Service>(operand->node)) {
        wantInlineData(pattern, scope);
      }
      if (!std::holds_alternative<sparql::Values>(operand->node)) {
        const auto* path = std::get_if<sparql::PathPattern>(&operand->node);
        const auto* bgp = std::get_if<sparql::Bgp>(&pattern.operands[0]->node);
        solutions = join(std::move(solutions),
                         path != nullptr && bgp != nullptr
                             ? translatePath(*path, namedTriplesOf(*bgp, scope, context_), scope, context_)
                             : translate(*operand, scope, context_),
                         context_);
        addWanted(scope, solutions);
      }
    }
    for (const sparql::PatternPtr& operand : pattern.operands) {
      if (const auto* values = std::get_if<sparql::Values>(&operand->node)) {
        solutions = joinValues(std::move(solutions), *values, context_);
      }
    }
    return solutions;
  }

  Solutions operator()(const sparql::Union& pattern) const {
    Solutions solutions;
    for (const sparql::PatternPtr& operand : pattern.operands) {
      std::ranges::move(translate(*operand, scope_, context_), std::back_inserter(solutions));
      checkBranchCount(solutions.size());
    }
    return solutions;
  }

  Solutions operator()(const sparql::Filter& pattern) const {
    Solutions kept;
    for (Branch& branch : input_) {
      const ExprPtr condition = evaluateCondition(pattern.condition, branch.terms, scope_, context_);
      if (branch.restrict(condition)) {
        kept.push_back(condition->traits.isVolatile ? fenced(std::move(branch), context_) : std::move(branch));
      }
    }
    return kept;
  }

  Solutions operator()(const sparql::Extend& pattern) const {
    Solutions solutions = std::move(input_);
    const bool keyed = std::ranges::any_of(pattern.bindings, needsSolutionKey, &sparql::Binding::expression);
    for (Branch& branch : solutions) {
      if (keyed) {
        branch.terms[kSolutionKey] = newSolutionKey();
        branch = fenced(std::move(branch), context_);
      }
      for (const sparql::Binding& binding : pattern.bindings) {
        refuseIfParameter(binding.variable);
        Term term = evaluate(binding.expression, branch.terms, scope_, context_);
        term.certain = isAlwaysBound(term, branch.terms);
        const bool once = mustBeComputedOnce(term);
        branch.terms[binding.variable.id] = std::move(term);
        if (once) {
          branch = fenced(std::move(branch), context_);
        }
      }
      branch.terms.erase(kSolutionKey);
    }
    return solutions;
  }

  Solutions operator()(const sparql::LeftJoin& pattern) const {
    Solutions left = std::move(input_);
    const Solutions right = translateBeside(left, *pattern.right);
    for (Branch& branch : left) {
      addOptional(branch, right, pattern.condition);
    }
    return left;
  }

  Solutions operator()(const sparql::Minus& pattern) const {
    Solutions left = std::move(input_);
    const Solutions right = translateBeside(left, *pattern.right);
    Solutions kept;
    for (Branch& branch : left) {
      const ExprPtr removed = anyExists(right, [&](const Branch& other) {
        Exprs shared;
        for (const auto& [variable, term] : other.terms) {
          if (const auto own = branch.terms.find(variable); own != branch.terms.end() && !context_.isHidden(variable)) {
            shared.push_back(sql::allOf({isBound(own->second), isBound(term)}));
          }
        }
        return sql::allOf({compatible(branch.terms, other.terms, context_), sql::anyOf(shared)});
      });
      if (branch.restrict(sql::negate(removed))) {
        kept.push_back(std::move(branch));
      }
    }
    return kept;
  }

  Solutions operator()(const sparql::Group& group) const {
    refuseAcrossGraphs(scope_, "grouping");
    const Scope scope = scope_.wantingAll();
    return translateGroup(group, translate(*group.input, scope, context_), scope, context_);
  }

  Solutions operator()(const sparql::Select& select) const { return translateSubquery(select, scope_, context_); }

  Solutions operator()(const sparql::PathPattern& pattern) const {
    return translatePath(pattern, {}, scope_, context_);
  }
  Solutions operator()(const sparql::Graph& pattern) const { return translateGraph(pattern, scope_, context_); }
  Solutions operator()(const sparql::Service& pattern) const { return context_.services->translate(pattern, scope_); }

 private:
  void wantInlineData(const sparql::Join& pattern, Scope& scope) const {
    for (const sparql::PatternPtr& operand : pattern.operands) {
      if (const auto* values = std::get_if<sparql::Values>(&operand->node)) {
        addWanted(scope, *values, context_);
      }
    }
  }

  void refuseIfParameter(sparql::Variable variable) const {
    if (context_.parameters.contains(variable.id)) {
      throw base::Error(sqlstate::kInvalidParameterValue,
                        "parameter \"" + context_.columnName(variable.id) + "\" is also bound by the query")
          .withHint("A variable after AS cannot be a parameter.");
    }
  }

  // The right side of OPTIONAL or MINUS. What is wanted further out must not narrow it: that would turn a solution
  // that is thrown away into one that is unbound, and kept.
  Solutions translateBeside(const Solutions& left, const sparql::Pattern& right) const {
    Scope scope = scope_.wantingAll();
    addWanted(scope, left);
    return translate(right, scope, context_);
  }

  void addOptional(Branch& branch, const Solutions& right, const std::optional<sparql::Expression>& condition) const {
    Solutions candidates = compatibleBranches(branch.terms, right, context_);
    if (candidates.empty()) {
      return;
    }
    Branch optional = unite(std::move(candidates), context_);
    const Terms matched = expose(optional.terms, optional.block, context_);

    Exprs on;
    sql::addCondition(on, compatible(branch.terms, matched, context_));
    if (scope_.outer != nullptr) {
      Terms added = matched;
      std::erase_if(added, [&](const auto& entry) { return branch.terms.contains(entry.first); });
      sql::addCondition(on, compatible(*scope_.outer, added, context_));
    }
    if (condition) {
      Terms both = branch.terms;
      merge(both, matched, context_);
      sql::addCondition(on, evaluateCondition(*condition, both, scope_, context_));
    }
    merge(branch.terms, asOptional(matched, optional.block), context_);
    branch.block.leftJoins.push_back({sql::makeRelation(std::move(optional.block)), std::move(on)});
  }

  // The terms of a left-joined block. A constant must come from the block to be null where nothing matched.
  Terms asOptional(Terms terms, sql::Select& block) const {
    for (auto& [variable, term] : terms) {
      if (term.certain && term.forms[0].isConstant()) {
        Form& form = term.forms[0] = materialized(term.forms[0], context_.constants);
        form.values[0] = context_.ids.expose(block, context_.columnName(variable), form.values[0]);
      }
      term.certain = false;
    }
    return terms;
  }

  Solutions& input_;
  const Scope& scope_;
  Context& context_;
};

}  // namespace

// In a loop, since a chain of OPTIONAL or MINUS may be longer than the stack allows.
Solutions translate(const sparql::Pattern& pattern, const Scope& scope, Context& context) {
  std::vector<const sparql::Pattern*> chain;
  for (const sparql::Pattern* link = &pattern; link != nullptr; link = builtOn(*link)) {
    chain.push_back(link);
  }
  Solutions solutions;
  for (; !chain.empty(); chain.pop_back()) {
    base::checkpoint();
    solutions = std::visit(PatternTranslator(solutions, scope, context), chain.back()->node);
    std::ranges::for_each(solutions, [&](const Branch& branch) { context.noteBindings(branch.terms); });
  }
  return solutions;
}

ExprPtr translateExists(const sparql::Pattern& pattern, const Terms& terms, const Scope& scope, Context& context) {
  Solutions outer{{{}, terms}};
  if (scope.outer != nullptr) {
    merge(outer[0].terms, *scope.outer, context);
  }
  Scope inner = scope.wantingAll();
  inner.outer = &outer[0].terms;
  addWanted(inner, outer);
  return anyExists(translate(pattern, inner, context),
                   [&](const Branch& branch) { return compatible(branch.terms, outer[0].terms, context); });
}

}  // namespace coa::rewrite
