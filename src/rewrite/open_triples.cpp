#include "rewrite/open_triples.h"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/cancellation.h"
#include "rewrite/dataset.h"
#include "rewrite/matching.h"
#include "rewrite/nodes.h"
#include "rewrite/reasoning.h"
#include "rewrite/rule_instance.h"
#include "rewrite/subject_lookup.h"
#include "rewrite/vocabulary.h"

namespace coa::rewrite {
namespace {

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

// Such a class is data like any other, so one plan serves all its kind. It is matched against every rule of rdf:type,
// which is right for any class; looking at the text here only chooses between two right ways.
bool isClassFromRows(int slot, Context& context) {
  const std::string& iri = context.constants.peek(slot);
  if (context.rules.entailment() != nullptr || iri.starts_with(context.rules.version().info().vocabularyIri())) {
    return false;
  }
  const mapping::Rules& rules = context.rules.ofClass(iri);
  return !rules.empty() &&
         std::ranges::none_of(rules, [](const mapping::Rule* rule) { return rule->requirements.empty(); });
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
  } else if (object.mayBeIri() && isClassFromRows(object.constant.slot(), context)) {
    triple.named = iri;
  } else if (object.mayBeIri()) {
    checkTermExists(object.constant.slot(), base::item_kind::kClass, context);
    triple.named = context.constants.pin(object.constant.slot());
    triple.givesClass = true;
    return source.ofClass(triple.named);
  }
  return source.withPredicate(iri);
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

// A variable predicate passes over those that the role is not allowed, unless the query names one as a value.
bool isAllowedForWildcard(const mapping::Rule& rule, const Context& context) {
  const mapping::TermMap& predicate = rule.predicate.map;
  if (predicate.source != mapping::TermMap::Source::Constant || context.allowance.hasPredicate(predicate.value)) {
    return true;
  }
  if (context.termsUsedAsValues.contains(predicate.value)) {
    checkPredicateAllowed(predicate.value, context);
  }
  return false;
}

void addCandidates(OpenTriple& triple, const mapping::Rules& rules, const Scope& scope, Context& context) {
  triple.inChosenGraph = !scope.graph || !scope.anyGraph;
  if (scope.graph) {
    triple.positions.push_back(positionOf(*scope.graph, context));
  }
  if (!scope.graph && !context.query.dataset && !triple.named.empty()) {
    checkGraphAllowed("", context);
  }
  const std::string predicate = triple.givesClass ? std::string(rdf::kType) : triple.named;
  for (const mapping::Rule* rule : rulesInScope(rules, scope, context, predicate)) {
    base::checkpoint();
    if (triple.positions[kPredicate].isVariable() && !isAllowedForWildcard(*rule, context)) {
      continue;
    }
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

// People expect the ontology's own triples beside the data, as in a store that has loaded both.
void noteQuestionAboutOntology(const OpenTriple& triple, const Scope& scope, Context& context) {
  static const std::set<std::string_view> kSchemaTerms = {
      "rdfs:Class",   "rdfs:domain",          "rdfs:range",         "rdfs:subClassOf",     "rdfs:subPropertyOf",
      "owl:Class",    "owl:DatatypeProperty", "owl:ObjectProperty", "owl:equivalentClass", "owl:equivalentProperty",
      "owl:inverseOf"};
  if (!triple.candidates.empty() || scope.graph || context.query.dataset) {
    return;
  }
  const std::string name = abbreviate(triple.named, context);
  if (kSchemaTerms.contains(name)) {
    context.notices.push_back(
        base::Error(sqlstate::kSuccessfulCompletion, "the default graph has no match for " + name)
            .withHint("Classes and properties are described in GRAPH <urn:coa:ontology> { ... }."));
  }
}

OpenTriple openTriple(const sparql::TriplePattern& pattern, const Scope& scope, Context& context) {
  OpenTriple triple{positionsOf(pattern, context)};
  mapping::Entailment* entailment = entailmentIn(scope, context);
  addCandidates(
      triple, entailment != nullptr ? rulesFor(triple, *entailment, context) : rulesFor(triple, context.rules, context),
      scope, context);
  noteQuestionAboutOntology(triple, scope, context);
  return triple;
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

}  // namespace

bool mayMatchAny(const Outline& outline, const std::vector<Outline>& others, Constants& constants) {
  return std::ranges::any_of(others, [&](const Outline& other) { return mayMatch(outline, other, constants); });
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

OpenTriple openMembership(const Membership& membership, const Scope& scope, Context& context) {
  const auto fixed = [&](std::string_view iri) { return Position{-1, iriForm(iri, context.constants)}; };
  OpenTriple triple{.positions = {positionOf(membership.node, context), fixed(rdf::kType), fixed(membership.term)},
                    .givesClass = true,
                    .named = membership.term};
  addCandidates(triple, *membership.rules, scope, context);

  return triple;
}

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

}  // namespace coa::rewrite
