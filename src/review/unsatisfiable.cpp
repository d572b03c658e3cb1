// Classes that can have no member. As in OWL 2 QL, it is enough to look below each pair of disjoint concepts.

#include <algorithm>

#include "base/cancellation.h"
#include "ontology/axioms.h"
#include "ontology/triple_index.h"
#include "rdf/iri.h"
#include "review/findings.h"

namespace coa::review {
namespace {

using ontology::Concept;
using ontology::Role;

Concept namedClass(std::string iri) { return {Concept::Kind::Class, std::move(iri)}; }

class Contradictions {
 public:
  Contradictions(const base::Version& version, const Outline& outline) : space_(version.info()) {
    for (const auto& [iri, term] : outline) {
      addClass(iri, term);
    }
    const auto imported = [&](std::string_view part) {
      return version.itemsMentioning(base::item_kind::kAxioms, std::string(part));
    };
    for (const base::Item& item : imported(ontology::mention::kTerm)) {
      ontology::TermAxioms axioms;
      ontology::addAxiomsOf(item, axioms);
      addAxioms(ontology::termOf(item), axioms);
    }
    for (const base::Item& item : imported(ontology::mention::kTriples)) {
      const std::vector<rdf::Quad> triples = ontology::triplesOf(item);
      const ontology::TripleIndex index(triples);
      std::ranges::for_each(triples, [&](const rdf::Quad& triple) { addDisjointness(triple, index); });
    }
  }

  // With the reason for each.
  const std::map<Concept, std::string>& find() {
    for (const std::vector<Concept>& group : disjoint_) {
      std::map<Concept, const Concept*> within;
      for (const Concept& member : group) {
        for (const Concept& sub : conceptsBelow(member)) {
          if (const auto [first, isNew] = within.try_emplace(sub, &member); !isNew) {
            reasons_.try_emplace(sub, "would be in both " + spellTerm(first->second->iri, space_) + " and " +
                                          spellTerm(member.iri, space_) + ", which are disjoint");
          }
        }
      }
    }
    spread();
    return reasons_;
  }

 private:
  void addClass(const std::string& iri, const OutlinedClass& term) {
    base::checkpoint();
    for (const std::string& super : term.superClasses) {
      below_[namedClass(super)].insert(namedClass(iri));
    }
    for (const OutlinedProperty& property : term.properties) {
      if (property.required) {
        addExistential({namedClass(iri), {property.iri}, property.isLink ? property.range : ""});
      }
    }
  }

  void addAxioms(const std::string& iri, const ontology::TermAxioms& axioms) {
    base::checkpoint();
    below_[namedClass(iri)].insert(axioms.subConcepts.begin(), axioms.subConcepts.end());
    for (const Role& sub : axioms.subRoles) {
      below_[Concept::having({iri})].insert(Concept::having(sub));
      below_[Concept::having({iri, true})].insert(Concept::having(sub.inverted()));
    }
    std::ranges::for_each(axioms.existentials, [this](const auto& each) { addExistential(each); });
  }

  // What the owner must be related to becomes a concept of its own.
  void addExistential(const ontology::Existential& axiom) {
    const Concept successor =
        namedClass("_:" + std::to_string(axiom.role.inverse ? 1 : 0) + axiom.role.iri + " " + axiom.filler);
    below_[Concept::having(axiom.role)].insert(axiom.owner);
    below_[Concept::having(axiom.role.inverted())].insert(successor);
    if (!axiom.filler.empty()) {
      below_[namedClass(axiom.filler)].insert(successor);
    }
    owners_[successor].emplace(axiom.owner, axiom.role.iri);
  }

  void addDisjointness(const rdf::Quad& triple, const ontology::TripleIndex& index) {
    base::checkpoint();
    const std::string predicate = ontology::standardName(triple.predicate);
    const rdf::Term* type = index.object(triple.subject, "rdf:type");
    if (predicate == "owl:disjointWith" || predicate == "owl:complementOf") {
      addDisjoint({&triple.subject, &triple.object});
    } else if (predicate == "owl:disjointUnionOf" || (predicate == "owl:members" && type != nullptr &&
                                                      ontology::standardName(*type) == "owl:AllDisjointClasses")) {
      addDisjoint(index.members(triple.object).value_or(std::vector<const rdf::Term*>()));
    } else if (predicate == "rdfs:subClassOf" || predicate == "owl:equivalentClass") {
      if (const rdf::Term* complement = index.object(triple.object, "owl:complementOf")) {
        addDisjoint({&triple.subject, complement});
      } else if (ontology::standardName(triple.object) == "owl:Nothing") {
        reasons_.try_emplace(namedClass(triple.subject.text), "would be in owl:Nothing");
      }
    }
  }

  void addDisjoint(const std::vector<const rdf::Term*>& members) {
    std::vector<Concept>& group = disjoint_.emplace_back();
    for (const rdf::Term* member : members) {
      if (member->kind == rdf::TermKind::Iri) {
        group.push_back(namedClass(member->text));
      }
    }
  }

  const std::set<Concept>& conceptsBelow(const Concept& top) {
    const auto [entry, isNew] = closures_.try_emplace(top, std::set{top});
    for (std::vector<Concept> open(isNew ? 1 : 0, top); !open.empty();) {
      base::checkpoint();
      const Concept next = std::move(open.back());
      open.pop_back();
      std::ranges::copy_if(below_[next], std::back_inserter(open),
                           [&seen = entry->second](const Concept& sub) { return seen.insert(sub).second; });
    }
    return entry->second;
  }

  // To what is below an empty concept, to the other end of an empty property, and to whatever needs a member.
  void spread() {
    std::vector<Concept> open;
    std::ranges::transform(reasons_, std::back_inserter(open), [](const auto& entry) { return entry.first; });
    const auto add = [&](const Concept& empty, const std::string& reason) {
      if (reasons_.try_emplace(empty, reason).second) {
        open.push_back(empty);
      }
    };
    while (!open.empty()) {
      base::checkpoint();
      const Concept next = std::move(open.back());
      open.pop_back();
      const std::string& reason = reasons_.at(next);
      const auto through = [&](const std::string& property) {
        return "would need " + spellTerm(property, space_) + " to link it with something that " +
               (reason.starts_with("would need") ? "cannot exist" : reason);
      };
      std::ranges::for_each(below_[next], [&](const Concept& sub) { add(sub, reason); });
      std::ranges::for_each(owners_[next], [&](const auto& owner) { add(owner.first, through(owner.second)); });
      if (next.kind != Concept::Kind::Class) {
        add(Concept::having(next.role().inverted()), through(next.iri));
      }
    }
  }

  const base::VersionInfo& space_;
  std::map<Concept, std::set<Concept>> below_;
  std::map<Concept, std::set<Concept>> closures_;
  std::map<Concept, std::set<std::pair<Concept, std::string>>> owners_;  // Of a successor, each with the property.
  std::vector<std::vector<Concept>> disjoint_;
  std::map<Concept, std::string> reasons_;
};

}  // namespace

void findUnsatisfiable(const base::Version& version, const Outline& outline, Findings& findings) {
  Contradictions contradictions(version, outline);
  for (const auto& [empty, reason] : contradictions.find()) {
    if (empty.kind == Concept::Kind::Class && rdf::isAbsoluteIri(empty.iri)) {
      const std::string name = spellTerm(empty.iri, version.info());
      findings.push_back(
          {true, "unsatisfiable_class", name, "Class " + name + " is unsatisfiable: a member " + reason + "."});
    }
  }
}

}  // namespace coa::review
