#include "reader/meaning/verb_pairs.h"

#include <algorithm>

#include "reader/meaning/amounts.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

// The list that has a test of the column, and that test.
using FoundTest = std::pair<Conditions*, Condition*>;

template <class Wanted>
void findTest(Conditions& conditions, const Wanted& isWanted, std::optional<FoundTest>& found) {
  for (Condition& condition : conditions) {
    if (condition.kind == ConditionKind::Test && isWanted(condition)) {
      found = FoundTest(&conditions, &condition);
    }
    findTest(condition.parts, isWanted, found);
  }
}

template <class Wanted>
std::optional<FoundTest> testIn(Frame& frame, int column, const Wanted& isWanted) {
  const auto isIt = [&](const Condition& test) {
    return test.subject.isPlain() && test.subject.id == column && isWanted(test);
  };
  std::optional<FoundTest> found;
  findTest(frame.conditions, isIt, found);
  forAllTerms(frame, [&](Term& term) { findTest(term.filter, isIt, found); });
  return found;
}

}  // namespace

bool sharePeriod(const Context& context, Frame& frame, const VerbPair& verbs) {
  // "opened and closed by month" are two figures.
  if (std::ranges::any_of(frame.groups, [&](const Term& key) { return isTime(context, key); })) {
    return false;
  }
  // Both verbs are asked for, or neither is.
  if (std::ranges::count_if(frame.outputs, [&](const Term& term) {
        return term.isPlain() && (term.id == verbs.second || term.id == verbs.first);
      }) == 1) {
    return false;
  }
  const std::optional<FoundTest> dated =
      testIn(frame, verbs.second, [](const Condition& test) { return !test.values.empty(); });
  if (!dated) {
    return true;
  }
  Condition shared = *dated->second;
  shared.negated = false;
  const std::optional<Term> first = verbs.first
                                        ? columnTerm(*verbs.first)
                                        : startOfRow(context, context.model.columns[verbs.second].table, verbs.second);
  if (!first) {
    return false;
  }
  shared.subject.id = first->id;
  if (!verbs.first) {
    dated->first->push_back(std::move(shared));
    return true;
  }
  const std::optional<FoundTest> undated =
      testIn(frame, first->id, [](const Condition& test) { return test.op == Op::Known; });
  if (undated && !undated->second->negated) {
    *undated->second = std::move(shared);
  }
  return undated.has_value();
}

}  // namespace coa::reader
