#include "rewrite/bgp.h"

#include <algorithm>
#include <array>
#include <set>
#include <tuple>

#include "base/cancellation.h"
#include "mapping/containment.h"
#include "rewrite/alternatives.h"
#include "rewrite/dataset.h"
#include "rewrite/matching.h"
#include "rewrite/reasoning.h"
#include "rewrite/rule_instance.h"
#include "rewrite/subject_lookup.h"
#include "rewrite/triple_joins.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

constexpr std::size_t kPredicate = 1;
constexpr std::size_t kObject = 2;
constexpr std::size_t kGraph = 3;

// A variable, or else a constant.
struct Position {
  int variable = -1;
  Form constant;

  bool isVariable() const { return variable >= 0; }
  bool mayBeIri() const { return !isVariable() && (constant.kind == rdf::TermKind::Iri || constant.untyped); }
};

struct Candidate {
  const mapping::Rule* rule;
  std::array<Outline, 4> outlines;
};

struct OpenTriple {
  std::vector<Position> positions;  // Inside GRAPH there is a fourth.
  std::vector<Candidate> candidates;
  bool givesClass = false;     // A given one.
  bool inChosenGraph = false;  // The query names its graph.
  std::string named;  // Its class or property. Empty for a wildcard, which leaves out what the caller may not read.
};

struct Occurrence {
  OpenTriple* triple;
  std::size_t position;
};

Position positionOf(const sparql::Node& node, Context& context) {
  if (const auto* constant = std::get_if<sparql::Constant>(&node)) {
    // One slot for a row that is named twice, so that its scans are seen to be the same row.
    const bool isIri = context.constants.kind(constant->slot) == rdf::TermKind::Iri;
    return {-1, constantForm(isIri ? context.constants.firstEqual(constant->slot) : constant->slot, context.constants)};
  }
  const int variable = std::get<sparql::Variable>(node).id;
  const auto parameter = context.parameters.find(variable);
  return parameter == context.parameters.end() ? Position{variable, {}} : Position{-1, parameter->second.forms[0]};
}

// The source is a RuleIndex or an Entailment.
template <class Source>
const mapping::Rules& rulesFor(OpenTriple& triple, Source& source, Context& context) {
  static const mapping::Rules kNoRules;
  const Position& predicate = triple.positions[kPredicate];
  const Position& object = triple.positions[kObject];
  if (!predicate.mayBeIri()) {
    return predicate.isVariable() ? source.all() : kNoRules;
  }
  const std::string& iri = context.constants.pin(predicate.constant.slot());
  if (iri != rdf::kType) {
    checkTermExists(predicate.constant.slot(), base::item_kind::kProperty, context);
    triple.named = iri;
  } else if (object.mayBeIri()) {
    checkTermExists(object.constant.slot(), base::item_kind::kClass, context);
    triple.named = context.constants.pin(object.constant.slot());
    triple.givesClass = true;
    return source.ofClass(triple.named);
  }
  return source.withPredicate(iri);
}

bool mayMatchAny(const Outline& outline, const std::vector<Outline>& others, Constants& constants) {
  return std::ranges::any_of(others, [&](const Outline& other) { return mayMatch(outline, other, constants); });
}

bool fits(const Outline& outline, const Position& position, const Scope& scope, Constants& constants) {
  if (!position.isVariable()) {
    const Outline constant{position.constant.untyped ? outline.kind : position.constant.kind, nullptr,
                           position.constant.slots};
    return mayMatch(outline, constant, constants);
  }
  const auto wanted = scope.wanted.find(position.variable);
  return wanted == scope.wanted.end() || mayMatchAny(outline, wanted->second, constants);
}

void addCandidates(OpenTriple& triple, const mapping::Rules& rules, const Scope& scope, Context& context) {
  triple.inChosenGraph = !scope.graph || !scope.anyGraph;
  if (scope.graph) {
    triple.positions.push_back(positionOf(*scope.graph, context));
  }
  for (const mapping::Rule* rule : rulesInScope(rules, scope, context)) {
    base::checkpoint();
    Candidate candidate{rule, {}};
    const std::array terms = {&rule->subject, &rule->predicate, &rule->object, rule->graph ? &*rule->graph : nullptr};
    bool possible = true;
    for (std::size_t i = 0; possible && i < triple.positions.size(); ++i) {
      candidate.outlines.at(i) = outlineOf(*rule, *terms.at(i), context.constants);
      possible = fits(candidate.outlines.at(i), triple.positions.at(i), scope, context.constants);
    }
    if (possible) {
      triple.candidates.push_back(std::move(candidate));
    }
  }
}

std::vector<Position> positionsOf(const sparql::TriplePattern& pattern, Context& context) {
  return {positionOf(pattern.subject, context), positionOf(pattern.predicate, context),
          positionOf(pattern.object, context)};
}

OpenTriple openTriple(const sparql::TriplePattern& pattern, const Scope& scope, Context& context) {
  OpenTriple triple{positionsOf(pattern, context)};
  mapping::Entailment* entailment = entailmentIn(scope, context);
  addCandidates(
      triple, entailment != nullptr ? rulesFor(triple, *entailment, context) : rulesFor(triple, context.rules, context),
      scope, context);

  return triple;
}

OpenTriple openMembership(const Membership& membership, const Scope& scope, Context& context) {
  const auto fixed = [&](std::string_view iri) {
    return Position{-1, constantForm(context.constants.fixed(rdf::Term::iri(iri)), context.constants)};
  };
  OpenTriple triple{.positions = {positionOf(membership.node, context), fixed(rdf::kType), fixed(membership.term)},
                    .givesClass = true,
                    .named = membership.term};
  addCandidates(triple, *membership.rules, scope, context);

  return triple;
}

std::vector<Outline> outlinesAt(const Occurrence& occurrence) {
  std::set<std::tuple<rdf::TermKind, const mapping::Template*, std::vector<int>>> seen;
  std::vector<Outline> outlines;
  for (const Candidate& candidate : occurrence.triple->candidates) {
    const Outline& outline = candidate.outlines.at(occurrence.position);
    if (seen.emplace(outline.kind, outline.pattern.get(), outline.slots).second) {
      outlines.push_back(outline);
    }
  }
  return outlines;
}

// The predicate of a triple, if it is better looked up by subject.
const std::string* widespreadPredicate(const sparql::TriplePattern& triple, const Scope& scope, Context& context) {
  const std::string* iri = entailmentIn(scope, context) == nullptr ? iriAt(triple.predicate, context) : nullptr;
  return iri != nullptr && *iri != rdf::kType && context.rules.isWidespread(*iri) ? iri : nullptr;
}

// What a constant, or the other triples and the surroundings, say of a subject.
std::optional<std::vector<Outline>> knownOutlines(const Position& subject, std::vector<OpenTriple>& others,
                                                  const Scope& scope) {
  if (!subject.isVariable()) {
    return std::vector<Outline>{
        {subject.mayBeIri() ? rdf::TermKind::Iri : subject.constant.kind, nullptr, subject.constant.slots}};
  }
  const auto wanted = scope.wanted.find(subject.variable);
  std::optional<std::vector<Outline>> fewest =
      wanted != scope.wanted.end() ? std::optional(wanted->second) : std::nullopt;
  for (OpenTriple& other : others) {
    for (std::size_t i = 0; i < other.positions.size(); ++i) {
      if (other.positions[i].variable == subject.variable && (!fewest || other.candidates.size() < fewest->size())) {
        fewest = outlinesAt({&other, i});
      }
    }
  }
  return fewest;
}

// In the order given, but those with a widespread predicate are looked up last, when more is known of their subjects.
std::vector<OpenTriple> openTriples(const std::vector<sparql::TriplePattern>& patterns, const Scope& scope,
                                    Context& context) {
  std::vector<OpenTriple> open(patterns.size());
  std::vector<std::size_t> waiting;
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    if (widespreadPredicate(patterns[i], scope, context) != nullptr) {
      waiting.push_back(i);
    } else {
      open[i] = openTriple(patterns[i], scope, context);
    }
  }
  const auto subjectsOf = [&](std::size_t i) {
    return knownOutlines(positionOf(patterns[i].subject, context), open, scope);
  };
  while (!waiting.empty()) {
    base::checkpoint();
    const auto ready = std::ranges::find_if(waiting, [&](std::size_t i) { return subjectsOf(i).has_value(); });
    const std::size_t next = ready != waiting.end() ? *ready : waiting.front();
    std::erase(waiting, next);
    const sparql::TriplePattern& pattern = patterns[next];
    const std::string& predicate = *widespreadPredicate(pattern, scope, context);
    const std::optional<std::vector<Outline>> subjects = subjectsOf(next);
    if (const std::optional<mapping::Rules> rules =
            subjects ? rulesAbout(*subjects, predicate, context) : std::nullopt) {
      open[next] = {.positions = positionsOf(pattern, context), .named = predicate};
      addCandidates(open[next], *rules, scope, context);
    } else {
      open[next] = openTriple(pattern, scope, context);
    }
  }
  return open;
}

// Drops the candidates at one occurrence of a variable that none at another can agree with.
bool narrow(const Occurrence& occurrence, const Occurrence& by, int variable, Context& context) {
  const std::vector<Outline> outlines = outlinesAt(by);
  OpenTriple& triple = *occurrence.triple;
  const std::size_t dropped = std::erase_if(triple.candidates, [&](const Candidate& candidate) {
    base::checkpoint();
    return !mayMatchAny(candidate.outlines.at(occurrence.position), outlines, context.constants);
  });
  if (dropped > 0 && triple.candidates.empty() && !outlines.empty() && !triple.named.empty() &&
      !by.triple->named.empty()) {
    const std::string name =
        context.isHidden(variable) ? "a blank node or path step" : "?" + context.columnName(variable);
    context.notices.push_back(base::Error(sqlstate::kSuccessfulCompletion, "a pattern can never match")
                                  .withDetail("No value of " + name + " fits both " +
                                              abbreviate(by.triple->named, context) + " and " +
                                              abbreviate(triple.named, context) + ".")
                                  .withHint("The view coa.properties shows which table has each property."));
  }
  return dropped > 0;
}

// Template pruning. It comes before any table is opened, since a name such as :id may be mapped from thousands.
void pruneCandidates(std::vector<OpenTriple>& triples, Context& context) {
  std::map<int, std::vector<Occurrence>> occurrences;
  for (OpenTriple& triple : triples) {
    for (std::size_t i = 0; i < triple.positions.size(); ++i) {
      if (triple.positions.at(i).isVariable()) {
        occurrences[triple.positions.at(i).variable].push_back({&triple, i});
      }
    }
  }
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& [variable, places] : occurrences) {
      const Occurrence& narrowest = *std::ranges::min_element(
          places, {}, [](const Occurrence& place) { return place.triple->candidates.size(); });
      for (const Occurrence& place : places) {
        if (&place != &narrowest) {
          changed |= narrow(place, narrowest, variable, context);
          changed |= narrow(narrowest, place, variable, context);
        }
      }
    }
  }
}

mapping::Rules rulesOf(const OpenTriple& triple) {
  mapping::Rules rules;
  std::ranges::transform(triple.candidates, std::back_inserter(rules), &Candidate::rule);
  return rules;
}

// Whether every match of another triple is in the class that this one asks for.
bool isImplied(const OpenTriple& triple, const OpenTriple& by, mapping::Containment& containment) {
  const mapping::Rules rules = rulesOf(triple);
  const auto isCovered = [&](std::size_t index, mapping::Formula mapping::RuleShape::*position) {
    return by.positions[index].variable == triple.positions[0].variable &&
           std::ranges::all_of(
               by.candidates, [&](const Candidate& other) { return containment.covers(rules, *other.rule, position); });
  };
  return &triple != &by &&
         (isCovered(0, &mapping::RuleShape::subject) || isCovered(kObject, &mapping::RuleShape::object)) &&
         std::ranges::all_of(rules, [&](const mapping::Rule* rule) { return containment.mayDrop(*rule); });
}

// Drops the rules and the class triples that add nothing. One with a single rule is left to the self-join rewrite.
void dropRedundant(std::vector<OpenTriple>& triples, Context& context) {
  mapping::Containment containment(context.rules.shapes(), &context.catalog);
  for (OpenTriple& triple : triples) {
    if (triple.candidates.size() > 1) {
      const mapping::Rules needed = containment.withoutContained(rulesOf(triple));
      const std::set<const mapping::Rule*> kept(needed.begin(), needed.end());
      std::erase_if(triple.candidates, [&](const Candidate& candidate) { return !kept.contains(candidate.rule); });
    }
  }
  for (auto triple = triples.begin(); triple != triples.end();) {
    const bool implied =
        triple->givesClass && triple->positions[0].isVariable() && triple->candidates.size() > 1 &&
        std::ranges::any_of(triples, [&](const OpenTriple& by) { return isImplied(*triple, by, containment); });
    triple = implied ? triples.erase(triple) : triple + 1;
  }
}

// Whether a rule that the caller may not read is an error, as opposed to being left out. A stored graph that is only
// reached through GRAPH ?g is always left out.
bool isAskedFor(const mapping::Rule& rule, const OpenTriple& triple, const Context& context) {
  if (rule.graph && rule.predicates) {
    return triple.inChosenGraph;
  }
  return !triple.named.empty() || context.termsUsedAsValues.contains(termOf(rule));
}

// A literal of another datatype than all of a property's values, as in :length "86".
void noteOtherDatatype(const OpenTriple& triple, const std::set<std::string>& datatypes, Context& context) {
  const Position& object = triple.positions[kObject];
  if (object.isVariable() || object.constant.untyped || object.constant.kind != rdf::TermKind::Literal ||
      triple.named.empty() || datatypes.empty() || datatypes.contains(object.constant.datatype)) {
    return;
  }
  context.notices.push_back(base::Error(sqlstate::kSuccessfulCompletion, "a pattern can never match")
                                .withDetail("The values of " + abbreviate(triple.named, context) + " are " +
                                            abbreviate(*datatypes.begin(), context) + ", and the pattern has an " +
                                            abbreviate(object.constant.datatype, context) + ".")
                                .withHint("Give the constant that datatype, or compare in a FILTER."));
}

Solutions unfold(const OpenTriple& triple, Context& context) {
  std::set<std::string> datatypes;
  const bool inGraph = triple.positions.size() > kGraph;

  Solutions solutions;
  for (auto& [rule, instance] : instantiateAll(rulesOf(triple), context)) {
    base::checkpoint();
    Branch branch{std::move(instance.block), {}};
    if (instance.quad[kObject].kind == rdf::TermKind::Literal) {
      datatypes.insert(instance.quad[kObject].datatype);
    }

    bool possible = (instance.readable || isAskedFor(*rule, triple, context)) &&
                    (!rule->graph || branch.restrict(isInDataset(instance.quad[kGraph], inGraph, context)));
    for (std::size_t i = 0; possible && i < triple.positions.size(); ++i) {
      const Position& position = triple.positions.at(i);
      const Form& form = instance.quad.at(i);
      if (!position.isVariable()) {
        possible = branch.restrict(matches(form, position.constant, context.constants));
      } else if (const auto [entry, isNew] = branch.terms.try_emplace(position.variable, certainTerm(form)); !isNew) {
        possible = branch.restrict(matches(entry->second.forms[0], form, context.constants));
      }
    }
    if (possible) {
      solutions.push_back(std::move(branch));
    }
  }
  noteOtherDatatype(triple, datatypes, context);
  return solutions;
}

}  // namespace

const std::string* iriAt(const sparql::Node& node, Context& context) {
  const auto* constant = std::get_if<sparql::Constant>(&node);
  const Position position =
      constant != nullptr ? Position{-1, constantForm(constant->slot, context.constants)} : positionOf(node, context);
  return position.mayBeIri() ? &context.constants.pin(position.constant.slot()) : nullptr;
}

Solutions unfoldTriples(const std::vector<sparql::TriplePattern>& triples, const std::vector<Membership>& memberships,
                        const Scope& scope, Context& context) {
  std::vector<OpenTriple> open = openTriples(triples, scope, context);
  for (const Membership& membership : memberships) {
    open.push_back(openMembership(membership, scope, context));
  }
  pruneCandidates(open, context);
  for (const OpenTriple& triple : open) {
    checkScanCount(rulesOf(triple), context);
  }
  if (context.rewrites) {
    dropRedundant(open, context);
  }
  std::vector<TripleMatches> unfolded;
  unfolded.reserve(open.size());
  for (const OpenTriple& triple : open) {
    unfolded.push_back({unfold(triple, context), triple.givesClass});
  }
  Solutions solutions = joinTriples(std::move(unfolded), context);
  // A graph is a set, though two rows or two rules may give one triple.
  return triples.empty() && memberships.empty() ? solutions : withoutDuplicates(std::move(solutions), context);
}

}  // namespace coa::rewrite
