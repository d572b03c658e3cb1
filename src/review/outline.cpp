#include "review/outline.h"

#include <algorithm>

#include "base/cancellation.h"
#include "mapping/r2rml.h"
#include "mapping/template.h"
#include "ontology/axioms.h"
#include "ontology/terms.h"
#include "rdf/local_name.h"

namespace coa::review {
namespace {

using mapping::TermMap;

std::vector<std::string> classesOf(const mapping::TriplesMap& map) {
  std::vector<std::string> classes = map.classes;
  for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
    if (pair.predicate.value == rdf::kType && !pair.reference && pair.object.source == TermMap::Source::Constant) {
      classes.push_back(pair.object.value);
    }
  }
  return classes;
}

// Term maps with the same key make the same nodes, whatever their columns are called.
std::vector<std::string> nodesKey(const TermMap& term, const std::string& mapName) {
  return term.source == TermMap::Source::Template ? mapping::Template::parse(term.value).fragments
                                                  : std::vector{mapName};
}

class ImportedMaps {
 public:
  explicit ImportedMaps(const base::Version& version) {
    for (const base::Item& item : version.items(base::item_kind::kTriplesMap)) {
      base::checkpoint();
      mapping::TriplesMap map = mapping::triplesMapFrom(item.name, item.definition);
      const std::vector<std::string>& key = subjects_[map.name] = nodesKey(map.subject, map.name);
      std::ranges::move(classesOf(map), std::inserter(classes_[key], classes_[key].end()));
      if (map.imported) {
        imported_.push_back(std::move(map));
      }
    }
  }

  void addTo(Outline& outline) {
    std::map<std::string, std::set<OutlinedProperty>> properties;
    for (const mapping::TriplesMap& map : imported_) {
      const std::vector<std::string> own = classesOf(map);
      for (const std::string& owner : own.empty() ? classes_[subjects_[map.name]] : std::set(own.begin(), own.end())) {
        outline[owner].hasRows = true;
        for (const mapping::PredicateObjectMap& pair : map.predicateObjects) {
          base::checkpoint();
          addProperties(pair, properties[owner]);
        }
      }
    }
    for (const auto& [owner, own] : properties) {
      std::ranges::copy(own, std::back_inserter(outline[owner].properties));
    }
  }

 private:
  void addProperties(const mapping::PredicateObjectMap& pair, std::set<OutlinedProperty>& properties) {
    if (pair.predicate.source != TermMap::Source::Constant || pair.predicate.value == rdf::kType) {
      return;
    }
    const std::set<std::string>& targets =
        classes_[pair.reference ? subjects_[pair.reference->parentMap] : nodesKey(pair.object, "")];
    if (targets.empty() || (!pair.reference && pair.object.kind == rdf::TermKind::Literal)) {
      properties.insert({pair.predicate.value, pair.object.datatype});
      return;
    }
    for (const std::string& target : targets) {
      properties.insert({pair.predicate.value, target, true});
    }
  }

  std::vector<mapping::TriplesMap> imported_;
  std::map<std::string, std::vector<std::string>> subjects_;
  std::map<std::vector<std::string>, std::set<std::string>> classes_;
};

}  // namespace

Outline outlineOf(const base::Version& version) {
  Outline outline;
  for (const base::Item& item : version.items(base::item_kind::kClass)) {
    base::checkpoint();
    const ontology::Class term = ontology::classFrom(item.name, item.definition);
    outline[term.iri] = {true, {term.superClasses.begin(), term.superClasses.end()}, {}};
  }
  for (const base::Item& item : version.items(base::item_kind::kShape)) {
    base::checkpoint();
    const ontology::Shape shape = ontology::shapeFrom(item.name, item.definition);
    for (const ontology::PropertyShape& use : shape.properties) {
      outline[shape.targetClass].properties.push_back({use.property, use.link ? use.link->classIri : use.datatype,
                                                       use.link.has_value(), use.required, use.singleValued});
    }
  }
  ImportedMaps(version).addTo(outline);
  for (const base::Item& item :
       version.itemsMentioning(base::item_kind::kAxioms, std::string(ontology::mention::kTerm))) {
    base::checkpoint();
    ontology::TermAxioms axioms;
    ontology::addAxiomsOf(item, axioms);
    const std::string super = ontology::termOf(item);
    if (!axioms.isClass || super.starts_with("_:")) {
      continue;
    }
    outline.try_emplace(super);
    for (const ontology::Concept& sub : axioms.subConcepts) {
      if (sub.kind == ontology::Concept::Kind::Class && !sub.iri.starts_with("_:") && sub.iri != super) {
        outline[sub.iri].superClasses.insert(super);
      }
    }
  }
  return outline;
}

std::string spellTerm(const std::string& iri, const base::VersionInfo& space) {
  const std::string vocabulary = space.vocabularyIri();
  return iri.starts_with(vocabulary) ? ":" + iri.substr(vocabulary.size()) : "<" + iri + ">";
}

std::string localNameOf(const std::string& iri) {
  const std::string_view name = rdf::localName(iri);
  return name.empty() ? iri : std::string(name);
}

}  // namespace coa::review
