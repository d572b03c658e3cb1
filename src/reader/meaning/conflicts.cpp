// "in 2014 and 2015" is either year for a concert, and both for a stadium.

#include <algorithm>

#include "reader/meaning/finish.h"
#include "reader/meaning/joining.h"
#include "reader/meaning/phrase.h"
#include "reader/meaning/traversal.h"

namespace coa::reader {
namespace {

bool isSimpleTest(const Condition& condition) {
  return condition.kind == ConditionKind::Test && !condition.negated && !condition.query && !condition.values.empty() &&
         condition.op <= Op::Between && condition.subject.isPlain();
}

// Closed at both ends.
std::pair<double, double> rangeOf(const Condition& test) {
  constexpr double kStep = 1e-6;
  const Constant& first = test.values.front();
  const double low = first.low;
  const double high = first.kind == ConstantKind::Period ? first.high - 1 : first.low;
  switch (test.op) {
    case Op::Less:
      return {-kNever, low - kStep};
    case Op::AtMost:
      return {-kNever, high};
    case Op::Greater:
      return {high + kStep, kNever};
    case Op::AtLeast:
      return {low, kNever};
    default:
      return {low, std::max(high, test.values.back().low)};
  }
}

bool exclude(const Condition& left, const Condition& right) {
  if (!isSimpleTest(left) || !isSimpleTest(right) || !samePlace(left.subject, right.subject)) {
    return false;
  }
  if (left.values[0].kind == ConstantKind::Text || right.values[0].kind == ConstantKind::Text) {
    return true;
  }
  return rangeOf(left).second < rangeOf(right).first || rangeOf(right).second < rangeOf(left).first;
}

// A week and a year that it is not in were hardly meant as a list.
bool mixesLengths(const Conditions& tests) {
  constexpr double kLeeway = 1.5;
  const auto lengthOf = [](const Condition& test) { return test.values[0].high - test.values[0].low; };
  return std::ranges::all_of(tests, isDuring) &&
         lengthOf(std::ranges::max(tests, {}, lengthOf)) > kLeeway * lengthOf(std::ranges::min(tests, {}, lengthOf));
}

// "red cars in Rome and blue cars in Oslo" is two pairs, and not any of those colours in any of those towns.
bool comeInPairs(const Conditions& conditions, std::size_t first) {
  const auto rivalOf = [&](std::size_t at) {
    const auto isRival = [&](const Condition& other) {
      return hashOf(other) != hashOf(conditions[at]) && exclude(conditions[at], other);
    };
    const auto from = conditions.begin() + static_cast<std::ptrdiff_t>(at);
    return static_cast<std::size_t>(std::find_if(from, conditions.end(), isRival) - conditions.begin());
  };
  const std::size_t second = rivalOf(first);
  for (std::size_t at = first + 1; at < second; ++at) {
    if (const std::size_t rival = rivalOf(at); rival > second && rival < conditions.size()) {
      return true;
    }
  }
  return false;
}

// "in 2024 except December"
void shareYears(Conditions& conditions) {
  if (const auto found = std::ranges::find_if(
          conditions, [](const Condition& test) { return isDuring(test) && !test.values[0].yearless; });
      found != conditions.end()) {
    std::ranges::for_each(conditions, [anchor = *found](Condition& condition) { takeYear(condition, anchor); });
  }
}

// What has to pass each of the tests, if not the tested row itself.
std::optional<Term> commonOwner(const Context& context, const Frame& frame, const Condition& test, bool saysBoth) {
  const Path& tested = test.subject.path;
  const Path main = mainPathOf(frame);
  const auto isApart = [&](const Term& output) { return isToMany(context.model, between(output.path, tested)); };
  if (frame.outputs.empty() ||
      (std::ranges::all_of(frame.outputs, isApart) && std::ranges::all_of(frame.groups, isApart))) {
    return isToMany(context.model, between(main, tested)) ? ownerIn(context, frame, tested, false) : std::nullopt;
  }
  const Term& first = frame.outputs[0];
  const bool isColumn = frame.outputs.size() == 1 && first.kind == TermKind::Column &&
                        !samePlace(first, test.subject) &&
                        (first.aggregate == Aggregate::None || first.aggregate == Aggregate::Count);
  if (isColumn && (saysBoth || (test.op != Op::Equal && !namesRow(context, first)))) {
    Term owner = first;
    owner.aggregate = Aggregate::None;
    owner.distinct = false;
    return owner;
  }
  return std::nullopt;
}

// Each test gets rows of its own, with all else that is said about those rows.
void scopeEach(const Context& context, const Term& owner, Conditions tests, Conditions& conditions) {
  const Path way = between(owner.path, tests[0].subject.path);
  const auto fork = std::ranges::find_if(way, [&](Hop hop) { return isToMany(context.model, hop); });
  const Path branch(way.begin(), fork == way.end() ? fork : fork + 1);
  const auto isOnBranch = [&](const Condition& condition) {
    return condition.kind <= ConditionKind::InClass && !condition.owner &&
           between(owner.path, condition.subject.path).starts_with(branch);
  };
  Conditions shared;
  std::ranges::copy_if(conditions, std::back_inserter(shared), isOnBranch);
  if (owner.isRow()) {
    std::erase_if(conditions, isOnBranch);
  }
  for (Condition& test : tests) {
    conditions.push_back({.kind = ConditionKind::Scope, .owner = owner, .parts = shared});
    conditions.back().parts.push_back(std::move(test));
  }
}

// "in 2014 but not in 2015" would say nothing new of one concert, so it is about all of a stadium's. False for a test
// beside its own denial.
bool settleDenials(const Context& context, const Frame& frame, Conditions& conditions) {
  for (Condition& denial : conditions) {
    Condition denied = denial;
    denied.negated = false;
    if (!denial.negated || !isSimpleTest(denied)) {
      continue;
    }
    if (std::ranges::any_of(conditions, [&](const Condition& other) { return hashOf(other) == hashOf(denied); })) {
      return false;
    }
    const bool isIdle = std::ranges::any_of(conditions, [&](const Condition& other) { return exclude(other, denied); });
    if (std::optional<Term> owner = isIdle ? commonOwner(context, frame, denied, true) : std::nullopt) {
      denial = {.kind = ConditionKind::Scope, .negated = true, .owner = std::move(owner), .parts = {denied}};
    }
  }
  return true;
}

// A row's name or key, and a reference to it, say no more than the row does.
Term asRow(const Model& model, Term term) {
  if (term.kind != TermKind::Column || term.aggregate > Aggregate::Count) {
    return term;
  }
  int table = model.columns[term.id].table;
  const Table& own = model.tables[table];
  const auto link = std::ranges::find(own.parents, std::vector{term.id}, [&](int id) { return model.links[id].from; });
  if (link != own.parents.end()) {
    term.path = followed(term.path, Path(1, upward(*link)));
    table = model.links[*link].parent;
  } else if (own.key != std::vector{term.id} && own.shown != std::vector{term.id}) {
    return term;
  }
  return {.path = term.path, .id = table, .aggregate = term.aggregate, .filter = term.filter};
}

}  // namespace

bool settleConflicts(const Context& context, const Frame& frame, Conditions& conditions, bool saysBoth) {
  shareYears(conditions);
  for (Condition& condition : conditions) {
    if (condition.kind == ConditionKind::Scope || condition.kind == ConditionKind::All) {
      // Under "not", "A and B" is read as "neither".
      if (!settleConflicts(
              context,
              {.root = frame.root, .thing = condition.parts.empty() ? Path() : condition.parts.back().subject.path},
              condition.parts, saysBoth && condition.negated)) {
        return false;
      }
    }
  }
  if (!settleDenials(context, frame, conditions)) {
    return false;
  }
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const auto excludesIt = [first = conditions[i]](const Condition& other) {
      return hashOf(other) != hashOf(first) && exclude(first, other);
    };
    if (!isSimpleTest(conditions[i]) || std::ranges::none_of(conditions, excludesIt)) {
      continue;
    }
    if (comeInPairs(conditions, i)) {
      return false;
    }
    Conditions tests = {conditions[i]};
    conditions.erase(conditions.begin() + static_cast<std::ptrdiff_t>(i));
    std::ranges::copy_if(conditions, std::back_inserter(tests), excludesIt);
    std::erase_if(conditions, excludesIt);
    if (mixesLengths(tests)) {
      return false;
    }
    if (const std::optional<Term> owner = commonOwner(context, frame, tests[0], saysBoth)) {
      scopeEach(context, *owner, std::move(tests), conditions);
    } else if (saysBoth) {
      return false;
    } else {
      std::vector<Conditions> alternatives;
      std::ranges::transform(tests, std::back_inserter(alternatives),
                             [](const Condition& test) { return Conditions{test}; });
      conditions.push_back(alternativesOf(std::move(alternatives)));
    }
    return settleConflicts(context, frame, conditions, saysBoth);
  }
  return true;
}

std::uint64_t signatureOf(const Model& model, Query query) {
  for (std::vector<Term>* terms : {&query.outputs, &query.groups}) {
    for (Term& term : std::exchange(*terms, {})) {
      addTerm(*terms, asRow(model, std::move(term)));
    }
  }
  std::ranges::for_each(query.order, [&](SortKey& key) { key.term = asRow(model, key.term); });
  const auto rank = [](const Term& term) { return std::tuple(!term.isAggregated(), term.kind, term.id); };
  const Path anchor = std::ranges::min(query.outputs, {}, rank).path;
  query.root = tableAt(model, query.root, anchor);
  forAllTerms(query, [&](Term& term) { term.path = between(anchor, term.path); });
  std::vector<Path> reached;
  for (const std::vector<Term>* terms : {&query.outputs, &query.groups}) {
    std::ranges::transform(*terms, std::back_inserter(reached), &Term::path);
  }
  for (const Condition& condition : query.conditions) {
    reached.push_back(condition.owner ? condition.owner->path : condition.subject.path);
  }
  std::erase_if(query.conditions, [&](const Condition& condition) {
    const auto implies = [&](const Path& path) { return path.starts_with(condition.subject.path); };
    return condition.kind == ConditionKind::Present && std::ranges::count_if(reached, implies) > 1;
  });
  for (Condition& scope : query.conditions) {
    const Conditions parts = scope.kind == ConditionKind::Scope ? scope.parts : Conditions();
    std::erase_if(scope.parts, [&](const Condition& part) {
      return part.kind == ConditionKind::Present && std::ranges::any_of(parts, [&](const Condition& test) {
               return test.kind == ConditionKind::Test && test.subject.path == part.subject.path;
             });
    });
  }
  return hashOf(query);
}

}  // namespace coa::reader
