// Branches that templates tell apart pair up, and their self-joins can go. Branches that share a template multiply
// instead, so those are joined as one union, or tested with EXISTS where they only give a class.

#include "rewrite/triple_joins.h"

#include <algorithm>

#include "rewrite/matching.h"

namespace coa::rewrite {
namespace {

constexpr std::size_t kMostMultipliedBranches = 4;
constexpr std::size_t kMostSeparateBranches = 32;

using UseCounts = std::map<int, int>;
using BranchGroups = std::vector<std::vector<std::size_t>>;

const Terms& termsOfAny(const TripleMatches& triple) { return triple.solutions[0].terms; }

// The branches that the variables shared with other triples do not tell apart.
BranchGroups alikeBranches(const Solutions& solutions, const UseCounts& uses, Context& context) {
  if (solutions.size() == 1) {
    return {{0}};
  }
  std::vector<std::vector<std::pair<int, std::string_view>>> signatures(solutions.size());
  for (const auto& [variable, term] : solutions[0].terms) {
    if (uses.at(variable) > 1) {
      std::vector<const Form*> forms;
      std::ranges::transform(solutions, std::back_inserter(forms),
                             [id = variable](const Branch& branch) { return branch.terms.at(id).forms.data(); });
      const std::vector<int> numbers = overlapGroups(forms, context.constants);
      for (std::size_t i = 0; i < solutions.size(); ++i) {
        signatures[i].emplace_back(numbers[i], solutions[i].terms.at(variable).forms[0].datatype);
      }
    }
  }
  std::map<std::vector<std::pair<int, std::string_view>>, std::size_t> places;
  BranchGroups groups;
  for (std::size_t i = 0; i < solutions.size(); ++i) {
    const std::size_t place = places.try_emplace(signatures[i], places.size()).first->second;
    groups.resize(places.size());
    groups[place].push_back(i);
  }
  return groups;
}

std::size_t widthOf(const BranchGroups& groups) {
  return std::ranges::max_element(groups, {}, [](const auto& group) { return group.size(); })->size();
}

Solutions unitedBy(const BranchGroups& groups, Solutions solutions, Context& context) {
  Solutions united;
  for (const std::vector<std::size_t>& group : groups) {
    Solutions members;
    std::ranges::for_each(group, [&](std::size_t i) { members.push_back(std::move(solutions[i])); });
    united.push_back(unite(std::move(members), context));
  }
  return united;
}

// Takes out the class triples with alike branches whose variables other triples bind.
std::vector<Solutions> takeClassTests(std::vector<TripleMatches>& triples, UseCounts& uses, Context& context) {
  std::vector<Solutions> tests;
  std::erase_if(triples, [&](TripleMatches& triple) {
    const Terms& terms = termsOfAny(triple);
    if (!triple.givesClass || terms.size() != 1 || uses.at(terms.begin()->first) == 1 ||
        widthOf(alikeBranches(triple.solutions, uses, context)) == 1) {
      return false;
    }
    --uses.at(terms.begin()->first);
    tests.push_back(std::move(triple.solutions));
    return true;
  });
  return tests;
}

void uniteIfMultiplying(std::vector<TripleMatches>& triples, const UseCounts& uses, Context& context) {
  std::vector<BranchGroups> groups;
  std::size_t product = 1;
  std::size_t wideTriples = 0;
  for (const TripleMatches& triple : triples) {
    const std::size_t width = widthOf(groups.emplace_back(alikeBranches(triple.solutions, uses, context)));
    product = std::min(product * width, kMostSeparateBranches + 1);
    wideTriples += width > 1 ? 1 : 0;
  }
  // One wide triple multiplies nothing, and apart its branches can merge with the other scans and use their indexes.
  const bool multiplies = product > (wideTriples > 1 ? kMostMultipliedBranches : kMostSeparateBranches);
  for (std::size_t i = 0; multiplies && triples.size() > 1 && i < triples.size(); ++i) {
    triples[i].solutions = unitedBy(groups[i], std::move(triples[i].solutions), context);
  }
}

// One that shares a variable with those before it, so that branches pair up and do not multiply.
std::vector<TripleMatches>::iterator nextTriple(std::vector<TripleMatches>& triples, const Terms& bound) {
  return std::ranges::min_element(triples, {}, [&](const TripleMatches& triple) {
    const bool connected =
        std::ranges::any_of(termsOfAny(triple), [&](const auto& entry) { return bound.contains(entry.first); });
    return std::pair(triple.solutions.size() > 1 && !connected, triple.solutions.size());
  });
}

bool restrictToMembers(Branch& branch, const Solutions& members, Context& context) {
  Solutions candidates = compatibleBranches(branch.terms, members, context);
  if (candidates.empty()) {
    return false;
  }
  Branch test = unite(std::move(candidates), context);
  return test.restrict(compatible(branch.terms, test.terms, context)) &&
         branch.restrict(sql::exists(sql::makeRelation(std::move(test.block))));
}

}  // namespace

Solutions joinTriples(std::vector<TripleMatches> triples, Context& context) {
  UseCounts uses;
  for (const TripleMatches& triple : triples) {
    if (triple.solutions.empty()) {
      return {};
    }
    std::ranges::for_each(termsOfAny(triple), [&](const auto& entry) { ++uses[entry.first]; });
  }
  const std::vector<Solutions> tests = takeClassTests(triples, uses, context);
  uniteIfMultiplying(triples, uses, context);
  Solutions solutions(1);
  while (!triples.empty() && !solutions.empty()) {
    const auto next = nextTriple(triples, solutions[0].terms);
    solutions = join(std::move(solutions), std::move(next->solutions), context, true);
    triples.erase(next);
  }
  for (const Solutions& members : tests) {
    std::erase_if(solutions, [&](Branch& branch) { return !restrictToMembers(branch, members, context); });
  }
  return solutions;
}

}  // namespace coa::rewrite
