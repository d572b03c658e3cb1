#include "induce/grounding/vocabulary.h"

#include <algorithm>

#include "base/cancellation.h"
#include "ontology/triple_index.h"
#include "rdf/local_name.h"
#include "text/unicode.h"

namespace coa::induce::grounding {
namespace {

using rdf::localName;
using rdf::Quad;
using rdf::Term;

// A class with more superclasses than this is compared with the nearest.
constexpr std::size_t kLongestLineage = 64;

std::string_view namespaceOf(std::string_view iri) { return iri.substr(0, iri.size() - localName(iri).size()); }

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

class VocabularyReader {
 public:
  explicit VocabularyReader(const std::vector<Quad>& triples) : index_(triples) {
    for (const Quad& triple : triples) {
      base::checkpoint();
      if (triple.predicate.text != rdf::kType || triple.subject.kind != rdf::TermKind::Iri) {
        continue;
      }
      const std::string type = ontology::standardName(triple.object);
      if (isOneOf(type, {"owl:Class", "rdfs:Class"}) && isWanted(triple.subject)) {
        classPlaces_.emplace(triple.subject.text, 0);
      } else if (isOneOf(type, {"rdf:Property", "owl:ObjectProperty", "owl:DatatypeProperty"}) &&
                 isWanted(triple.subject)) {
        propertyIris_.insert(triple.subject.text);
      }
    }
    dropBorrowedTerms();
    std::size_t place = 0;
    std::ranges::for_each(classPlaces_, [&](auto& entry) { entry.second = place++; });
  }

  Vocabulary read(std::string ontologyIri) const {
    Vocabulary vocabulary{std::move(ontologyIri)};
    std::vector<std::set<std::size_t>> parents;
    for (const auto& [iri, place] : classPlaces_) {
      vocabulary.classes.push_back({termOf(iri)});
      parents.push_back(classesAt(iri, {"subClassOf"}));
    }
    for (std::size_t place = 0; place < parents.size(); ++place) {
      vocabulary.classes[place].lineage = lineageOf(place, parents);
    }
    for (const std::string& iri : propertyIris_) {
      ForeignProperty property{termOf(iri), classesAt(iri, {"domain", "domainIncludes"}),
                               classesAt(iri, {"range", "rangeIncludes"})};
      addNamesWithoutVerb(property.names);
      for (const Name& name : property.names) {
        vocabulary.propertiesByName.emplace(name, vocabulary.properties.size());
      }
      vocabulary.properties.push_back(std::move(property));
    }
    return vocabulary;
  }

 private:
  bool isWanted(const Term& term) const {
    const std::vector<const Quad*>& about = index_.about(term);
    const std::string standard = ontology::standardName(term);
    const bool isBuiltIn = isOneOf(standard.substr(0, standard.find(':')), {"rdf", "rdfs", "owl", "xsd"});
    return !isBuiltIn && std::ranges::none_of(about, [](const Quad* triple) {
      const std::string_view predicate = localName(triple->predicate.text);
      return predicate == "supersededBy" || (predicate == "deprecated" && triple->object.text == "true") ||
             (predicate == "type" && isOneOf(localName(triple->object.text), {"DataType", "Datatype"}));
    });
  }

  // An ontology that describes its own terms also declares those of others that it refers to, and says no more of them.
  void dropBorrowedTerms() {
    const auto isBare = [&](const std::string& iri) { return index_.about(Term::iri(iri)).size() == 1; };
    const auto isBareClass = [&](const auto& entry) { return isBare(entry.first); };
    if (2 * static_cast<std::size_t>(std::ranges::count_if(classPlaces_, isBareClass)) < classPlaces_.size()) {
      std::set<std::string_view> own;
      for (const auto& [iri, place] : classPlaces_) {
        own.insert(isBare(iri) ? "" : namespaceOf(iri));
      }
      const auto isBorrowed = [&](const std::string& iri) { return isBare(iri) && !own.contains(namespaceOf(iri)); };
      std::erase_if(propertyIris_, isBorrowed);
      std::erase_if(classPlaces_, [&](const auto& entry) { return isBorrowed(entry.first); });
    }
  }

  ForeignTerm termOf(const std::string& iri) const {
    base::checkpoint();
    ForeignTerm term{.iri = iri, .names = {nameOf(localName(iri))}};
    for (const Quad* triple : index_.about(Term::iri(iri))) {
      const std::string_view predicate = localName(triple->predicate.text);
      const Term& said = triple->object;
      if (said.kind != rdf::TermKind::Literal) {
        continue;
      }
      const bool isLabel = isOneOf(predicate, {"label", "prefLabel"});
      if (isLabel || isOneOf(predicate, {"altLabel", "synonym"})) {
        term.names.insert(nameOf(said.text));
      }
      std::string& kept = isLabel ? term.label : term.description;
      if ((isLabel || isOneOf(predicate, {"comment", "definition", "description"})) &&
          (kept.empty() || said.language.starts_with("en"))) {
        kept = said.text;
      }
    }
    term.label = text::joinWords(text::splitName(term.label.empty() ? localName(iri) : term.label), " ");
    return term;
  }

  std::set<std::size_t> classesAt(const std::string& iri, std::initializer_list<std::string_view> predicates) const {
    std::set<std::size_t> places;
    for (const Quad* triple : index_.about(Term::iri(iri))) {
      if (!isOneOf(localName(triple->predicate.text), predicates)) {
        continue;
      }
      std::vector<const Term*> members = {&triple->object};
      if (const Term* list = index_.object(triple->object, "owl:unionOf"); list != nullptr && predicates.size() > 1) {
        members = index_.members(*list).value_or(members);
      }
      for (const Term* member : members) {
        if (const auto found = classPlaces_.find(member->text); found != classPlaces_.end()) {
          places.insert(found->second);
        }
      }
    }
    return places;
  }

  static std::set<std::size_t> lineageOf(std::size_t place, const std::vector<std::set<std::size_t>>& parents) {
    std::set<std::size_t> lineage = {place};
    std::vector<std::size_t> nearestFirst = {place};
    for (std::size_t i = 0; i < nearestFirst.size() && lineage.size() < kLongestLineage; ++i) {
      std::ranges::copy_if(parents[nearestFirst[i]], std::back_inserter(nearestFirst),
                           [&](std::size_t parent) { return lineage.insert(parent).second; });
    }
    return lineage;
  }

  // A column is called "party" where an ontology says "has party".
  static void addNamesWithoutVerb(std::set<Name>& names) {
    const Name has = nameOf("has");
    for (const Name& name : std::set(names)) {
      if (name.size() > 1 && name.front() == has.front()) {
        names.emplace(name.begin() + 1, name.end());
      }
    }
  }

  ontology::TripleIndex index_;
  std::map<std::string, std::size_t> classPlaces_;
  std::set<std::string> propertyIris_;
};

}  // namespace

Name nameOf(std::string_view spelling) {
  Name words = text::splitName(spelling);
  std::ranges::transform(words, words.begin(),
                         [](const std::string& word) { return text::singular(text::toLower(word)); });
  return words;
}

Vocabulary vocabularyOf(std::string iri, const std::vector<rdf::Quad>& triples) {
  return VocabularyReader(triples).read(std::move(iri));
}

}  // namespace coa::induce::grounding
