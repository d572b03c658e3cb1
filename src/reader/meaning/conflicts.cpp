#include "reader/meaning/conflicts.h"

#include <algorithm>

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

// "the agents of teams with no agents"
bool deniesWhatItShows(const Frame& frame) {
  return std::ranges::any_of(frame.conditions, [&](const Condition& denial) {
    const auto isShown = [&](const Condition& part) {
      return part.kind == ConditionKind::Present && std::ranges::any_of(frame.outputs, [&](const Term& output) {
               return between(denial.owner->path, output.path)
                   .starts_with(between(denial.owner->path, part.subject.path));
             });
    };
    return denial.kind == ConditionKind::Scope && denial.negated && std::ranges::all_of(denial.parts, isShown);
  });
}

// "have not ordered anything in 2025" denies only the orders of that year. Anything else that is asked of rows
// which are denied altogether holds of nobody.
bool narrowDenials(const Context& context, Frame& frame) {
  const auto isPresence = [](const Condition& part) { return part.kind == ConditionKind::Present; };
  Conditions& all = frame.conditions;
  for (auto denial = all.begin(); denial != all.end(); ++denial) {
    if (denial->kind != ConditionKind::Scope || !denial->negated || denial->parts.size() != 1 ||
        !isPresence(denial->parts[0])) {
      continue;
    }
    const Path owner = denial->owner->path;
    const Path denied = between(owner, denial->parts[0].subject.path);
    const auto isDenied = [&](const Condition& other) {
      return other.kind <= ConditionKind::Test && !other.owner && !denied.empty() &&
             between(owner, other.subject.path).starts_with(denied);
    };
    if (const auto test = std::ranges::find_if(all, isDenied); test != all.end()) {
      if (isPresence(*test) || !isTime(context, test->subject) || std::ranges::count_if(all, isDenied) > 1) {
        return false;
      }
      denial->parts.push_back(std::move(*test));
      all.erase(test);
      return narrowDenials(context, frame);
    }
  }
  return true;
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

bool listsValues(const Frame& frame) {
  const auto lists = [](const Conditions& tests) {
    return std::ranges::any_of(tests, [&](const Condition& test) {
      return std::ranges::any_of(tests, [&](const Condition& other) {
        return &other != &test && exclude(test, other) && test.values[0].kind == ConstantKind::Text;
      });
    });
  };
  bool isFound = lists(frame.conditions) || std::ranges::any_of(frame.conditions, lists, &Condition::parts);
  forAllTerms(frame, [&](const Term& term) { isFound |= lists(term.filter); });
  return isFound;
}

bool settleAbsences(const Context& context, Frame& frame) {
  return !deniesWhatItShows(frame) && narrowDenials(context, frame);
}

}  // namespace coa::reader
