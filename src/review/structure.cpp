// Cycles, disconnected classes and missing labels.

#include <algorithm>

#include "base/cancellation.h"
#include "ontology/axioms.h"
#include "ontology/terms.h"
#include "ontology/triple_index.h"
#include "review/findings.h"

namespace coa::review {
namespace {

using Edges = std::map<std::string, std::set<std::string>>;

// Those with an IRI as their subject, and the standard name of each predicate.
void forEachImportedTriple(const base::Version& version,
                           const std::function<void(const rdf::Quad&, const std::string&)>& use) {
  for (const base::Item& item :
       version.itemsMentioning(base::item_kind::kAxioms, std::string(ontology::mention::kTriples))) {
    for (const rdf::Quad& triple : ontology::triplesOf(item)) {
      base::checkpoint();
      if (triple.subject.kind == rdf::TermKind::Iri) {
        use(triple, ontology::standardName(triple.predicate));
      }
    }
  }
}

// Adds the nodes that can be reached and are not seen yet, each after all that it leads to.
void addDepthFirst(const std::string& start, Edges& edges, std::set<std::string>& seen,
                   std::vector<std::string>& order) {
  std::vector<std::pair<std::string, std::set<std::string>::const_iterator>> path;
  const auto enter = [&](const std::string& node) {
    if (seen.insert(node).second) {
      path.emplace_back(node, edges[node].begin());
    }
  };
  for (enter(start); !path.empty();) {
    base::checkpoint();
    auto& [node, next] = path.back();
    if (next != edges[node].end()) {
      enter(*next++);
    } else {
      order.push_back(node);
      path.pop_back();
    }
  }
}

// The strongly connected components of more than one node, by Kosaraju's two passes.
std::vector<std::vector<std::string>> cyclesIn(const Edges& edges) {
  Edges forwards = edges;
  Edges backwards;
  std::set<std::string> seen;
  std::vector<std::string> order;
  for (const auto& [from, targets] : edges) {
    std::ranges::for_each(targets, [&, &source = from](const std::string& to) { backwards[to].insert(source); });
    addDepthFirst(from, forwards, seen, order);
  }
  std::vector<std::vector<std::string>> cycles;
  seen.clear();
  std::ranges::reverse(order);
  for (const std::string& node : order) {
    std::vector<std::string> component;
    addDepthFirst(node, backwards, seen, component);
    if (component.size() > 1) {
      std::ranges::sort(component);
      cycles.push_back(std::move(component));
    }
  }
  return cycles;
}

}  // namespace

void findCycles(const base::Version& version, Findings& findings) {
  constexpr std::size_t kMostNamed = 10;
  std::map<std::string, Edges> hierarchies;
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    const std::vector<std::string> supers = ontology::classFrom(item.name, item.definition).superClasses;
    hierarchies["rdfs:subClassOf"][item.name].insert(supers.begin(), supers.end());
  }
  forEachImportedTriple(version, [&](const rdf::Quad& triple, const std::string& predicate) {
    if (triple.object.kind == rdf::TermKind::Iri &&
        (predicate == "rdfs:subClassOf" || predicate == "rdfs:subPropertyOf")) {
      hierarchies[predicate][triple.subject.text].insert(triple.object.text);
    }
  });
  for (const auto& [predicate, edges] : hierarchies) {
    for (const std::vector<std::string>& cycle : cyclesIn(edges)) {
      std::string names;
      for (std::size_t i = 0; i < std::min(cycle.size(), kMostNamed); ++i) {
        names += (i == 0 ? "" : ", ") + spellTerm(cycle[i], version.info());
      }
      findings.push_back({true, "cycle", spellTerm(cycle[0], version.info()),
                          predicate + " forms a cycle through " + names +
                              (cycle.size() > kMostNamed ? " and more" : "") + ". If they mean the same, say so with " +
                              (predicate == "rdfs:subClassOf" ? "owl:equivalentClass." : "owl:equivalentProperty.")});
    }
  }
}

void findDisconnected(const base::Version& version, const Outline& outline, Findings& findings) {
  std::set<std::string> connected;
  const auto connect = [&](const std::string& one, const std::string& other) {
    if (one != other) {
      connected.insert({one, other});
    }
  };
  for (const auto& [iri, term] : outline) {
    base::checkpoint();
    for (const std::string& super : term.superClasses) {
      connect(iri, super);
    }
    for (const OutlinedProperty& property : term.properties) {
      connect(iri, property.isLink ? property.range : iri);
    }
  }
  forEachImportedTriple(version, [&](const rdf::Quad& triple, const std::string& predicate) {
    if (predicate == "rdfs:domain" || predicate == "rdfs:range") {
      connected.insert(triple.object.text);
    }
  });
  Findings ofImported;
  for (const auto& [iri, term] : outline) {
    if (outline.size() > 1 && !connected.contains(iri)) {
      const std::string name = spellTerm(iri, version.info());
      (term.hasRows ? findings : ofImported)
          .push_back({false, "disconnected_class", name,
                      "Class " + name + " is disconnected: no link, subclass or superclass ties it to another." +
                          (term.hasRows ? " coa.set_join() adds a link." : "")});
    }
  }
  // Large public ontologies have many, which are not the steward's to mend.
  constexpr std::size_t kMostImported = 10;
  if (ofImported.size() > kMostImported) {
    ofImported[0].message += " So are " + std::to_string(ofImported.size() - 1) + " more imported classes.";
    ofImported.resize(1);
  }
  std::ranges::move(ofImported, std::back_inserter(findings));
}

// Of the terms that are induced, mapped or declared. One that an ontology only refers to is another's to label.
void findMissingLabels(const base::Version& version, const Outline& outline, Findings& findings) {
  std::set<std::string> terms;
  std::set<std::string> labelled;
  const auto note = [&](const auto& term) {
    base::checkpoint();
    (term.label.empty() ? terms : labelled).insert(term.iri);
  };
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    note(ontology::classFrom(item.name, item.definition));
  }
  for (const base::Item& item : version.items(base::item_kind::kProperty)) {
    note(ontology::propertyFrom(item.name, item.definition));
  }
  for (const auto& [iri, term] : outline) {
    if (term.hasRows) {
      terms.insert(iri);
      std::ranges::transform(term.properties, std::inserter(terms, terms.end()), &OutlinedProperty::iri);
    }
  }
  const std::set<std::string> declarations{"owl:Class", "rdfs:Class", "owl:ObjectProperty", "owl:DatatypeProperty",
                                           "rdf:Property"};
  forEachImportedTriple(version, [&](const rdf::Quad& triple, const std::string& predicate) {
    if (predicate == "rdfs:label" || predicate == "skos:prefLabel") {
      labelled.insert(triple.subject.text);
    } else if (predicate == "rdf:type" && declarations.contains(ontology::standardName(triple.object))) {
      terms.insert(triple.subject.text);
    }
  });
  for (const std::string& iri : terms) {
    if (!labelled.contains(iri) && ontology::standardName(rdf::Term::iri(iri)).empty()) {
      const std::string name = spellTerm(iri, version.info());
      findings.push_back({false, "missing_label", name, name + " has no label."});
    }
  }
}

}  // namespace coa::review
