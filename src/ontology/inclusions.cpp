// Expressions are walked with work lists, since blank nodes can nest without end or in circles.

#include "ontology/inclusions.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/cancellation.h"

namespace coa::ontology {
namespace {

using rdf::Term;
using rdf::TermKind;

constexpr std::string_view kMalformed = "It has a class or property expression that is not well formed.";

bool isEverything(const Term& term) {
  const std::string name = standardName(term);
  return name == "owl:Thing" || name == "rdfs:Resource" || name == "rdfs:Literal";
}

// The number after the first of these predicates that a restriction has.
std::optional<long> countIn(const TripleIndex& index, const Term& restriction,
                            const std::array<std::string_view, 2>& predicates) {
  for (const std::string_view predicate : predicates) {
    const Term* text = index.object(restriction, predicate);
    long count = 0;
    if (text != nullptr &&
        std::from_chars(text->text.data(), text->text.data() + text->text.size(), count).ec == std::errc()) {
      return count;
    }
  }
  return std::nullopt;
}

// How many values a restriction asks for, and of which class.
struct Demand {
  std::optional<long> least;
  bool hasMost = false;
  const Term* filler = nullptr;
};

Demand demandOf(const TripleIndex& index, const Term& restriction) {
  if (const Term* filler = index.object(restriction, "owl:someValuesFrom")) {
    return {1, false, filler};
  }
  const auto exactly = countIn(index, restriction, {"owl:cardinality", "owl:qualifiedCardinality"});
  const Term* filler = index.object(restriction, "owl:onClass");
  return {exactly ? exactly : countIn(index, restriction, {"owl:minCardinality", "owl:minQualifiedCardinality"}),
          exactly || countIn(index, restriction, {"owl:maxCardinality", "owl:maxQualifiedCardinality"}),
          filler != nullptr ? filler : index.object(restriction, "owl:onDataRange")};
}

}  // namespace

void Inclusions::addClasses(const Term& sub, const Term& super) {
  if (super.kind == TermKind::Iri && isEverything(super)) {
    if (sub.kind == TermKind::Iri) {
      ontology_.terms[sub.text].isClass = true;
    }
    return;
  }
  for (const Concept& part : conceptsWithin(sub)) {
    addBelow(part, super);
  }
}

void Inclusions::addRoles(const Role& sub, const Role& super) {
  if (super.iri != std::string(rdf::kOwl) + "topObjectProperty" &&
      super.iri != std::string(rdf::kOwl) + "topDataProperty") {
    ontology_.terms[super.iri].subRoles.insert(super.inverse ? sub.inverted() : sub);
    outcome_.honoured = true;
  }
}

void Inclusions::addTransitive(const Role& role) {
  ontology_.terms[role.iri].transitive = true;
  outcome_.honoured = true;
}

std::optional<Role> Inclusions::roleOf(const Term& expression) {
  const bool inverse = expression.kind == TermKind::Blank;
  const Term* named = inverse ? index_.object(expression, "owl:inverseOf") : &expression;
  if (named == nullptr || named->kind != TermKind::Iri) {
    refuse(kMalformed);
    return std::nullopt;
  }
  if (named->text == rdf::kType) {
    refuse("It changes the meaning of rdf:type.");
    return std::nullopt;
  }
  ontology_.terms[named->text].isProperty = true;
  return Role{named->text, inverse};
}

std::vector<const Term*> Inclusions::membersOf(const Term& list) {
  std::optional<std::vector<const Term*>> members = index_.members(list);
  if (!members) {
    refuse("It has a list that is not well formed.");
    return {};
  }
  return std::move(*members);
}

bool Inclusions::isDatatype(const Term& term) const {
  const std::string name = standardName(term);
  return name.starts_with("xsd:") || name == "rdfs:Literal" || name == "rdf:langString" || name == "rdf:PlainLiteral" ||
         name == "rdf:XMLLiteral" || name == "rdf:HTML" || name == "rdf:JSON" || name == "owl:real" ||
         name == "owl:rational" || datatypes_.contains(term);
}

// The concepts that an expression on the left is the union of.
std::vector<Concept> Inclusions::conceptsWithin(const Term& expression) {
  std::vector<Concept> concepts;
  std::set<Term> seen;
  for (std::vector<const Term*> open{&expression}; !open.empty();) {
    base::checkpoint();
    const Term& next = *open.back();
    open.pop_back();
    if (!seen.insert(next).second || standardName(next) == "owl:Nothing") {
      continue;
    }
    if (isEverything(next)) {
      refuse("It says something of everything there is.");
    } else if (next.kind == TermKind::Iri) {
      ontology_.terms[next.text].isClass = true;
      concepts.push_back({Concept::Kind::Class, next.text});
    } else if (const Term* list = index_.object(next, "owl:unionOf")) {
      std::ranges::copy(membersOf(*list), std::back_inserter(open));
    } else if (index_.object(next, "owl:onProperty") != nullptr) {
      if (std::optional<Concept> subjects = restrictionWithin(next)) {
        concepts.push_back(std::move(*subjects));
      }
    } else if (index_.object(next, "owl:intersectionOf") != nullptr) {
      refuse("OWL 2 QL infers nothing from membership of an intersection.");
    } else if (index_.object(next, "owl:oneOf") != nullptr || index_.object(next, "owl:complementOf") != nullptr) {
      refuse("OWL 2 QL infers nothing from membership of an enumeration or a complement.");
    } else {
      refuse(kMalformed);
    }
  }
  return concepts;
}

std::optional<Concept> Inclusions::restrictionWithin(const Term& restriction) {
  const Demand demand = demandOf(index_, restriction);
  if (demand.least != 1 || demand.hasMost || (demand.filler != nullptr && !isEverything(*demand.filler))) {
    refuse("OWL 2 QL infers a class from having a property, but not from its values or their number.");
    return std::nullopt;
  }
  const std::optional<Role> role = roleOf(*index_.object(restriction, "owl:onProperty"));
  return role ? std::optional(Concept::having(*role)) : std::nullopt;
}

void Inclusions::addBelow(const Concept& sub, const Term& expression) {
  std::set<std::pair<Concept, Term>> seen;
  for (Pending pending{{sub, &expression}}; !pending.empty();) {
    base::checkpoint();
    const auto [members, next] = pending.back();
    pending.pop_back();
    if (!seen.emplace(members, *next).second || isEverything(*next)) {
      continue;
    }
    if (isDatatype(*next) || standardName(*next) == "owl:Nothing") {
      refuse(kOnlyConstrains);
    } else if (next->kind == TermKind::Iri) {
      addBelowNamed(members, *next);
    } else if (const Term* list = index_.object(*next, "owl:intersectionOf")) {
      for (const Term* part : membersOf(*list)) {
        pending.emplace_back(members, part);
      }
    } else if (index_.object(*next, "owl:onProperty") != nullptr) {
      addBelowRestriction(members, *next, pending);
    } else if (index_.object(*next, "owl:unionOf") != nullptr || index_.object(*next, "owl:oneOf") != nullptr) {
      refuse("OWL 2 QL cannot infer that something is one of several alternatives.");
    } else {
      refuse(index_.object(*next, "owl:complementOf") != nullptr ? kOnlyConstrains : kMalformed);
    }
  }
}

void Inclusions::addBelowNamed(const Concept& sub, const Term& named) {
  TermAxioms& super = ontology_.terms[named.text];
  super.isClass = true;
  super.subConcepts.insert(sub);
  outcome_.honoured = true;
  TermSummary& summary = ontology_.summaries[sub.iri];
  if (sub.kind == Concept::Kind::Class) {
    summary.superClasses.insert(named.text);
  } else {
    (sub.kind == Concept::Kind::Subjects ? summary.domain : summary.range) = named.text;
  }
}

void Inclusions::addBelowRestriction(const Concept& sub, const Term& restriction, Pending& pending) {
  const Demand demand = demandOf(index_, restriction);
  if (!demand.least && !demand.hasMost) {
    refuse("OWL 2 QL has no owl:allValuesFrom, owl:hasValue or owl:hasSelf.");
  }
  if (demand.hasMost || demand.least > 1) {
    refuse(demand.least > 0 ? "It counts values, and coa infers only that there is one." : kOnlyConstrains);
  }
  const std::optional<Role> role = roleOf(*index_.object(restriction, "owl:onProperty"));
  if (!role || demand.least.value_or(0) < 1) {
    return;
  }
  const Existential axiom{sub, *role, fillerOf(demand.filler, pending)};
  ontology_.terms[role->iri].existentials.insert(axiom);
  if (!axiom.filler.empty()) {
    ontology_.terms[axiom.filler].existentials.insert(axiom);
  }
  outcome_.honoured = true;
}

// A nested expression gets a name of its own.
std::string Inclusions::fillerOf(const Term* expression, Pending& pending) {
  if (expression == nullptr || isEverything(*expression) || isDatatype(*expression)) {
    return {};
  }
  if (expression->kind == TermKind::Iri) {
    ontology_.terms[expression->text].isClass = true;
    return expression->text;
  }
  std::string name = "_:" + ontology_.iri + "#" + expression->text;
  if (namedExpressions_.insert(name).second) {
    pending.emplace_back(Concept{Concept::Kind::Class, name}, expression);
  }
  return name;
}

}  // namespace coa::ontology
