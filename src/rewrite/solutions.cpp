#include "rewrite/solutions.h"

#include <algorithm>
#include <set>

#include "base/cancellation.h"
#include "base/limits.h"
#include "rewrite/matching.h"
#include "rewrite/unify.h"

namespace coa::rewrite {
namespace {

// A join of unions becomes a union of joins, in which self-joins can go and indexes can serve, unless that multiplies
// the branches past this.
constexpr std::size_t kMostDistributedJoins = 32;

std::set<int> variablesOf(const Solutions& solutions) {
  std::set<int> variables;
  for (const Branch& branch : solutions) {
    for (const auto& [variable, term] : branch.terms) {
      variables.insert(variable);
    }
  }
  return variables;
}

std::vector<Term> termsOf(const Solutions& solutions, int variable) {
  std::vector<Term> terms;
  terms.reserve(solutions.size());
  for (const Branch& branch : solutions) {
    const auto found = branch.terms.find(variable);
    terms.push_back(found != branch.terms.end() ? found->second : Term{});
  }
  return terms;
}

bool isConstant(const Term& term) { return term.certain && term.forms[0].isConstant(); }

// Gives one variable its columns in a union, and returns it as seen from outside.
Term uniteVariable(int variable, Solutions& solutions, sql::UnionAll& unionAll, Context& context) {
  const std::vector<Term> terms = termsOf(solutions, variable);
  if (std::ranges::all_of(terms, [&](const Term& term) {
        return isConstant(term) && isConstant(terms[0]) && term.forms[0].slot() == terms[0].forms[0].slot();
      })) {
    return terms[0];
  }
  Unified unified = unify(terms, context.constants);
  const std::string name = context.columnName(variable);
  readFromFields(unified.forms, name, unionAll.fields, context);
  for (std::size_t i = 0; i < solutions.size(); ++i) {
    for (const ExprPtr& value : unified.rows[i]) {
      context.ids.expose(solutions[i].block, name, value);
    }
  }
  return {std::move(unified.forms), std::ranges::all_of(terms, &Term::certain)};
}

// How much a term tells the joins that follow.
int specificity(const Term& term) {
  if (!term.certain || term.forms.size() > 1) {
    return term.certain ? 1 : 0;
  }
  const Form& form = term.forms[0];
  return form.isConstant() && !form.untyped ? 4 : 2 + static_cast<int>(form.pattern != nullptr);
}

Branch joinBranches(Branch left, const Branch& right, const ExprPtr& condition, Context& context) {
  sql::Select& block = left.block;
  block.from.insert(block.from.end(), right.block.from.begin(), right.block.from.end());
  block.leftJoins.insert(block.leftJoins.end(), right.block.leftJoins.begin(), right.block.leftJoins.end());
  left.restrict(condition);
  std::ranges::for_each(right.block.where, [&](const ExprPtr& own) { left.restrict(own); });
  merge(left.terms, right.terms, context);
  return left;
}

struct Pairing {
  std::size_t left;
  std::size_t right;
  ExprPtr condition;
};

// Stops once there are more than `most`.
std::vector<Pairing> pairingsOf(const Solutions& left, const Solutions& right, std::size_t most, Context& context) {
  std::vector<Pairing> pairings;
  for (std::size_t i = 0; i < left.size() && pairings.size() <= most; ++i) {
    for (std::size_t j = 0; j < right.size(); ++j) {
      base::checkpoint();
      if (ExprPtr condition = compatible(left[i].terms, right[j].terms, context); !sql::isFalse(condition)) {
        pairings.push_back({i, j, std::move(condition)});
      }
    }
  }
  return pairings;
}

void keepJoinable(Solutions& solutions, const Solutions& others, Context& context) {
  std::erase_if(solutions, [&](const Branch& branch) {
    return std::ranges::all_of(others, [&](const Branch& other) {
      base::checkpoint();
      return sql::isFalse(compatible(branch.terms, other.terms, context));
    });
  });
}

}  // namespace

bool Branch::restrict(const ExprPtr& condition) {
  sql::addCondition(block.where, condition);
  return block.where.empty() || !sql::isFalse(block.where[0]);
}

void checkBranchCount(std::size_t count) {
  if (count > limits::kUnionBranches) {
    throw base::Error(sqlstate::kStatementTooComplex, "query needs a union of too many branches")
        .withDetail("It needs " + std::to_string(count) + ", and the limit is " +
                    std::to_string(limits::kUnionBranches) + ".")
        .withHint("Name the class or the property in patterns such as ?s ?p ?o.");
  }
}

Exprs valuesOf(const Terms& terms) {
  Exprs values;
  for (const auto& [variable, term] : terms) {
    for (const Form& form : term.forms) {
      values.insert(values.end(), form.values.begin(), form.values.end());
    }
  }
  return values;
}

Terms expose(const Terms& terms, sql::Select& block, Context& context) {
  Terms outside = terms;
  for (auto& [variable, term] : outside) {
    for (Form& form : term.forms) {
      for (ExprPtr& value : form.values) {
        value = context.ids.expose(block, context.columnName(variable), value);
      }
    }
  }
  return outside;
}

void readFromFields(std::vector<Form>& forms, const std::string& name, std::vector<sql::Field>& fields,
                    Context& context) {
  for (Form& form : forms) {
    for (ExprPtr& value : form.values) {
      value = fields.emplace_back(sql::Field{context.ids.next(), name, value->type}).expr();
    }
  }
}

Branch close(Branch branch, Context& context) {
  Terms terms = expose(branch.terms, branch.block, context);
  return {{.from = {sql::makeRelation(std::move(branch.block))}}, std::move(terms)};
}

Branch unite(Solutions solutions, Context& context, bool uniqueRows) {
  if (solutions.size() <= 1) {
    return solutions.empty() ? Branch{{.where = {sql::boolean(false)}}, {}} : std::move(solutions[0]);
  }
  sql::UnionAll unionAll{.uniqueRows = uniqueRows};
  Terms terms;
  for (const int variable : variablesOf(solutions)) {
    terms[variable] = uniteVariable(variable, solutions, unionAll, context);
  }
  for (Branch& branch : solutions) {
    unionAll.inputs.push_back(sql::makeRelation(std::move(branch.block)));
  }
  return {{.from = {sql::makeRelation(std::move(unionAll))}}, std::move(terms)};
}

std::vector<Solutions> overlappingGroups(Solutions solutions, const std::set<int>& variables, Context& context) {
  using Signature = std::vector<std::pair<int, std::string>>;
  std::vector<Signature> signatures(solutions.size());
  for (const int variable : solutions.size() > 1 ? variables : std::set<int>()) {
    const std::vector<Term> terms = termsOf(solutions, variable);
    if (!std::ranges::all_of(terms, [](const Term& term) { return term.certain && term.forms.size() == 1; })) {
      continue;
    }
    std::vector<const Form*> forms;
    std::ranges::transform(terms, std::back_inserter(forms), [](const Term& term) { return term.forms.data(); });
    const std::vector<int> groups = overlapGroups(forms, context.constants);
    const bool tagsAreFixed = std::ranges::none_of(terms, [](const Term& term) {
      return term.forms[0].datatype == rdf::kLangString && term.forms[0].language.empty();
    });
    for (std::size_t i = 0; i < solutions.size(); ++i) {
      const Form& form = terms[i].forms[0];
      signatures[i].emplace_back(groups[i], tagsAreFixed ? form.datatype + form.language : form.datatype);
    }
  }
  std::map<Signature, std::size_t> numbers;
  std::vector<Solutions> groups;
  for (std::size_t i = 0; i < solutions.size(); ++i) {
    const std::size_t number = numbers.try_emplace(signatures[i], numbers.size()).first->second;
    groups.resize(numbers.size());
    groups[number].push_back(std::move(solutions[i]));
  }
  return groups;
}

Solutions withoutDuplicates(Solutions solutions, Context& context) {
  const std::set<int> variables = variablesOf(solutions);
  Solutions result;
  for (Solutions& group : overlappingGroups(std::move(solutions), variables, context)) {
    Branch branch = unite(std::move(group), context);
    branch.block.distinct = true;
    result.push_back(close(std::move(branch), context));
  }
  return result;
}

ExprPtr compatible(const Terms& left, const Terms& right, Context& context) {
  Exprs conditions;
  for (const auto& [variable, term] : right) {
    if (const auto other = left.find(variable); other != left.end()) {
      conditions.push_back(compatible(other->second, term, context.constants));
      if (sql::isFalse(conditions.back())) {
        return conditions.back();
      }
    }
  }
  return sql::allOf(conditions);
}

Solutions compatibleBranches(const Terms& terms, const Solutions& solutions, Context& context) {
  Solutions candidates;
  std::ranges::copy_if(solutions, std::back_inserter(candidates), [&](const Branch& other) {
    base::checkpoint();
    return !sql::isFalse(compatible(terms, other.terms, context));
  });
  return candidates;
}

void merge(Terms& into, const Terms& other, Context& context) {
  context.noteBindings(other);
  for (const auto& [variable, term] : other) {
    Term& kept = into[variable];
    if (!kept.certain && !term.certain) {
      kept = firstBound(kept, term, context.constants);
    } else if (specificity(term) > specificity(kept)) {
      kept = term;
    }
  }
}

void forget(Solutions& solutions, sparql::Variable variable) {
  std::ranges::for_each(solutions, [variable](Branch& branch) { branch.terms.erase(variable.id); });
}

Solutions join(Solutions left, Solutions right, Context& context, bool asSets) {
  const std::size_t most = std::max({kMostDistributedJoins, left.size(), right.size()});
  const std::vector<Pairing> pairings = pairingsOf(left, right, most, context);
  if (pairings.size() > most) {
    keepJoinable(left, right, context);
    keepJoinable(right, left, context);
    const auto united = [&](Solutions side) {
      return Solutions{unite(asSets ? withoutDuplicates(std::move(side), context) : std::move(side), context, asSets)};
    };
    return join(united(std::move(left)), united(std::move(right)), context);
  }
  Solutions result;
  for (std::size_t i = 0; i < pairings.size(); ++i) {
    const Pairing& pairing = pairings[i];
    Branch& first = left[pairing.left];
    const bool isLastUse = i + 1 == pairings.size() || pairings[i + 1].left != pairing.left;
    result.push_back(
        joinBranches(isLastUse ? std::move(first) : Branch(first), right[pairing.right], pairing.condition, context));
  }
  return result;
}

void addWanted(Scope& scope, const Solutions& solutions) {
  if (solutions.empty()) {
    return;
  }
  for (const auto& [variable, first] : solutions[0].terms) {
    std::vector<Outline> outlines;
    const bool alwaysBound = std::ranges::all_of(solutions, [&, id = variable](const Branch& branch) {
      const auto found = branch.terms.find(id);
      if (found == branch.terms.end() || !found->second.certain || found->second.forms[0].untyped) {
        return false;
      }
      outlines.insert(outlines.end(), found->second.forms.begin(), found->second.forms.end());
      return true;
    });
    if (alwaysBound) {
      scope.wanted[variable] = std::move(outlines);
    }
  }
}

}  // namespace coa::rewrite
