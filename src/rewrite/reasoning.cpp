#include "rewrite/reasoning.h"

#include <algorithm>
#include <array>

#include "base/cancellation.h"
#include "rewrite/bgp.h"
#include "rewrite/dataset.h"
#include "rewrite/local_variables.h"
#include "rewrite/nodes.h"
#include "rewrite/unnamed.h"
#include "rewrite/witnesses.h"

namespace coa::rewrite {
namespace {

using ontology::Concept;

const PatternUses& usesOf(Context& context) {
  if (!context.patternUses) {
    context.patternUses = std::make_shared<const PatternUses>(patternUsesOf(context.query));
  }
  return *context.patternUses;
}

class Reasoner {
 public:
  Reasoner(const sparql::Bgp& bgp, mapping::Entailment& entailment, Context& context)
      : entailment_(entailment),
        hierarchy_(entailment.hierarchy()),
        context_(context),
        uses_(usesOf(context)),
        asSet_(uses_.asSets.contains(&bgp)) {
    for (const sparql::TriplePattern& triple : bgp.triples) {
      add(triple);
    }
    dropImpliedClasses();
  }

  Solutions translate(const Scope& scope) && {
    if (asSet_) {
      foldLeaves();
    }
    const std::vector<UnnamedPart> parts = takeUnnamedParts();
    Solutions solutions = translateBgp(triples(), scope, context_, memberships_);
    Scope narrowed = scope;
    for (const UnnamedPart& part : parts) {
      addWanted(narrowed, solutions);
      solutions = join(std::move(solutions), translateUnnamed(part, asSet_, narrowed, context_), context_);
    }
    return solutions;
  }

  std::vector<sparql::TriplePattern> namedTriples() && {
    takeUnnamedParts();
    return triples();
  }

 private:
  // A triple whose class or property the ontology knows.
  struct Known {
    sparql::TriplePattern triple;
    std::string iri;
    bool isClass = false;
  };

  void add(const sparql::TriplePattern& triple) {
    const std::string* predicate = iriAt(triple.predicate, context_);
    const bool isClass = predicate != nullptr && *predicate == rdf::kType;
    const std::string* iri = isClass ? iriAt(triple.object, context_) : predicate;
    if (iri != nullptr && hierarchy_.knows(*iri)) {
      known_.push_back({triple, *iri, isClass});
    } else {
      others_.push_back(triple);
      named_.insert({variableAt(triple.subject), variableAt(triple.predicate), variableAt(triple.object)});
    }
  }

  std::vector<sparql::TriplePattern> triples() const {
    std::vector<sparql::TriplePattern> all = others_;
    std::ranges::transform(known_, std::back_inserter(all), &Known::triple);
    return all;
  }

  // The variable, if it may stand for something unnamed.
  int localAt(const sparql::Node& node) const {
    const int id = variableAt(node);
    return uses_.localVariables.contains(id) && !named_.contains(id) && !context_.parameters.contains(id) ? id : -1;
  }

  bool hasLiterals(const std::string& property) {
    return std::ranges::any_of(entailment_.withPredicate(property), [](const mapping::Rule* rule) {
      return rule->object.map.kind == rdf::TermKind::Literal;
    });
  }

  bool implies(const Known& atom, int variable, const Concept& members) {
    const ontology::Concepts& within = hierarchy_.conceptsWithin(members);
    if (variable < 0 || atom.isClass) {
      return variable >= 0 && variableAt(atom.triple.subject) == variable &&
             within.contains({Concept::Kind::Class, atom.iri});
    }
    return (variableAt(atom.triple.subject) == variable && within.contains({Concept::Kind::Subjects, atom.iri})) ||
           (variableAt(atom.triple.object) == variable && within.contains({Concept::Kind::Objects, atom.iri}) &&
            !hasLiterals(atom.iri));
  }

  bool isImpliedByOthers(const Known& atom, const sparql::Node& node, const Concept& members) {
    base::checkpoint();
    return std::ranges::any_of(
        known_, [&](const Known& other) { return &other != &atom && implies(other, variableAt(node), members); });
  }

  void dropImpliedClasses() {
    for (auto atom = known_.begin(); atom != known_.end();) {
      const bool implied =
          atom->isClass && isImpliedByOthers(*atom, atom->triple.subject, {Concept::Kind::Class, atom->iri});
      atom = implied ? known_.erase(atom) : atom + 1;
    }
  }

  // A triple such as `?x :p []` says only that ?x is among the subjects of :p.
  void foldLeaves() {
    std::map<int, int> counts;
    for (const Known& atom : known_) {
      ++counts[localAt(atom.triple.subject)];
      ++counts[localAt(atom.triple.object)];
    }
    const auto isLeaf = [&](const sparql::Node& node) { return localAt(node) >= 0 && counts[localAt(node)] == 1; };
    const auto mustBeNamed = [&](const sparql::Node& node) {
      return localAt(node) < 0 || std::ranges::any_of(known_, [&](const Known& atom) {
               return variableAt(atom.triple.subject) == variableAt(node) &&
                      hierarchy_.successorsIn({atom.isClass ? Concept::Kind::Class : Concept::Kind::Subjects, atom.iri})
                          .empty();
             });
    };
    for (auto atom = known_.begin(); atom != known_.end();) {
      const bool backwards = !isLeaf(atom->triple.object);
      const sparql::Node stem = backwards ? atom->triple.object : atom->triple.subject;
      if (atom->isClass || (backwards && (!isLeaf(atom->triple.subject) || hasLiterals(atom->iri)))) {
        ++atom;
        continue;
      }
      const Concept members = Concept::having({atom->iri, backwards});
      if (isImpliedByOthers(*atom, stem, members)) {
        --counts[localAt(stem)];
      } else if (mustBeNamed(stem)) {
        memberships_.push_back({stem, &entailment_.membersOf({members}, atom->iri), atom->iri});
        named_.insert(variableAt(stem));
      } else {
        ++atom;
        continue;
      }
      atom = known_.erase(atom);
    }
  }

  // Takes out the atoms that witnesses cover, in groups that share no unnamed variable.
  std::vector<UnnamedPart> takeUnnamedParts() {
    std::vector<Atom> atoms;
    atoms.reserve(known_.size());
    for (const Known& atom : known_) {
      atoms.push_back({atom.iri, atom.isClass, localAt(atom.triple.subject), localAt(atom.triple.object)});
    }
    std::vector<Witness> witnesses = witnessesOf(atoms, hierarchy_);
    std::erase_if(witnesses, [this](const Witness& witness) { return !hasMembers(witness.owners); });
    std::set<int> unnamed;
    for (const Witness& witness : witnesses) {
      unnamed.insert(witness.unnamed.begin(), witness.unnamed.end());
    }
    std::vector<UnnamedPart> parts;
    while (!unnamed.empty()) {
      UnnamedPart& part = parts.emplace_back();
      const std::set<int> own = takeConnected(unnamed, part);
      std::ranges::copy_if(witnesses, std::back_inserter(part.witnesses),
                           [&](const Witness& witness) { return own.contains(*witness.unnamed.begin()); });
    }
    return parts;
  }

  bool hasMembers(const ontology::Concepts& owners) {
    return !entailment_.membersOf(owners, owners.begin()->iri).empty();
  }

  // Moves the atoms of one unnamed variable, and of those that they lead to, into the part.
  std::set<int> takeConnected(std::set<int>& unnamed, UnnamedPart& part) {
    std::set<int> own;
    for (std::vector<int> open{*unnamed.begin()}; !open.empty();) {
      base::checkpoint();
      const int variable = open.back();
      open.pop_back();
      if (unnamed.erase(variable) == 0) {
        continue;
      }
      own.insert(variable);
      std::erase_if(known_, [&](const Known& atom) {
        const std::array ends = {variableAt(atom.triple.subject), variableAt(atom.triple.object)};
        const bool touches = std::ranges::count(ends, variable) > 0;
        if (touches) {
          part.triples.push_back(atom.triple);
          open.insert(open.end(), ends.begin(), ends.end());
        }
        return touches;
      });
    }
    return own;
  }

  mapping::Entailment& entailment_;
  ontology::Hierarchy& hierarchy_;
  Context& context_;
  const PatternUses& uses_;
  bool asSet_;
  std::vector<Known> known_;
  std::vector<sparql::TriplePattern> others_;
  std::vector<Membership> memberships_;
  std::set<int> named_;  // Variables that only named things can match.
};

}  // namespace

mapping::Entailment* entailmentIn(const Scope& scope, Context& context) {
  mapping::Entailment* entailment = context.reasoning ? context.rules.entailment() : nullptr;
  return entailment != nullptr && rulesInScope({}, scope, context).empty() ? entailment : nullptr;
}

Solutions translateWithReasoning(const sparql::Bgp& bgp, const Scope& scope, Context& context) {
  mapping::Entailment* entailment = entailmentIn(scope, context);
  return entailment != nullptr ? Reasoner(bgp, *entailment, context).translate(scope)
                               : translateBgp(bgp.triples, scope, context);
}

std::vector<sparql::TriplePattern> namedTriplesOf(const sparql::Bgp& bgp, const Scope& scope, Context& context) {
  mapping::Entailment* entailment = entailmentIn(scope, context);
  return entailment != nullptr ? Reasoner(bgp, *entailment, context).namedTriples() : bgp.triples;
}

}  // namespace coa::rewrite
