#include "ontology/import.h"

#include <gmock/gmock.h>

#include "base/error.h"
#include "ontology/hierarchy.h"
#include "ontology/imported.h"

namespace coa::ontology {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Concept named(const char* name) { return {Concept::Kind::Class, std::string("x:") + name}; }
Concept subjectsOf(const char* name) { return {Concept::Kind::Subjects, std::string("x:") + name}; }
Concept objectsOf(const char* name) { return {Concept::Kind::Objects, std::string("x:") + name}; }

std::string effectOf(const std::string& turtle) {
  const std::vector<Omission> omissions = ontologyOf(turtle).omissions;
  return omissions.empty() ? "honoured" : omissions[0].effect;
}

TEST(Import, SaysWhatItDoesWithEachAxiom) {
  const std::vector<std::pair<std::string, std::string>> cases = {
      {":A rdfs:subClassOf owl:Thing .", "honoured"},
      {":A rdfs:subClassOf [ owl:onProperty :p ; owl:minCardinality 0 ] .", "honoured"},
      {":A rdfs:subClassOf [ owl:onProperty :p ; owl:minQualifiedCardinality 1 ; owl:onClass :B ] .", "honoured"},
      {":A a owl:Class ; :note [ :by 1 ] . [] a owl:Axiom ; owl:annotatedSource :A ; :note 1 .", "honoured"},
      {":A rdfs:subClassOf [ owl:onProperty :p ; owl:cardinality 1 ] .", "partly honoured"},
      {":A rdfs:subClassOf [ owl:onProperty :p ; owl:minCardinality 2 ] .", "partly honoured"},
      {":A owl:equivalentClass [ owl:intersectionOf (:B :C) ] .", "partly honoured"},
      {":A owl:disjointUnionOf (:B :C) .", "partly honoured"},
      {":A rdfs:subClassOf [ owl:onProperty :p ; owl:maxCardinality 1 ] .", "not checked"},
      {":A rdfs:subClassOf [ owl:complementOf :B ] .", "not checked"},
      {":p rdfs:range xsd:date .", "not checked"},
      {"[] a owl:AllDisjointClasses ; owl:members (:A :B) .", "not checked"},
      {"[ owl:onProperty :p ; owl:someValuesFrom :B ] rdfs:subClassOf :A .", "ignored"},
      {":p rdfs:domain [ owl:unionOf (:A :B) ] .", "ignored"},
      {":p owl:propertyChainAxiom (:q :r) .", "ignored"},
      {":p a owl:ReflexiveProperty .", "ignored"},
      {":p a owl:TransitivProperty .", "ignored"},
      {":p rdfs:subPropertyOf rdf:type .", "ignored"},
      {":a owl:sameAs :b .", "ignored"},
      {":a :p [] .", "ignored"},
      {"owl:Thing rdfs:subClassOf :A .", "ignored"},
      {":A rdfs:subClassOf 'B' .", "ignored"},
      {":A rdfs:subClassOf [ owl:intersectionOf _:l ] . _:l rdf:first :B ; rdf:rest _:l .", "ignored"},
      {":o owl:imports :other .", "not fetched"}};
  for (const auto& [turtle, effect] : cases) {
    EXPECT_EQ(effectOf(turtle), effect) << turtle;
  }
}

TEST(Import, SpellsAnAxiomWithItsLine) {
  const Omission omission = ontologyOf("\n\n:A rdfs:subClassOf [ owl:unionOf (:B :C) ] .").omissions.at(0);
  EXPECT_EQ(omission.line, 3);
  EXPECT_EQ(omission.axiom, "<x:A> rdfs:subClassOf [ owl:unionOf ( <x:B> <x:C> ) ]");
  EXPECT_THAT(omission.reason, HasSubstr("alternatives"));
}

TEST(Import, EndsOnCirclesAndLongChainsOfExpressions) {
  std::string turtle =
      ":A rdfs:subClassOf _:c , _:n0 . _:c owl:intersectionOf (:B _:c) . _:u owl:unionOf (:D _:u) ; rdfs:subClassOf :A "
      ".";
  for (int i = 0; i < 5000; ++i) {
    turtle += "_:n" + std::to_string(i) + " owl:onProperty :p ; owl:someValuesFrom _:n" +
              std::to_string((i + 1) % 5000) + " .";
  }
  const Ontology ontology = ontologyOf(turtle);
  EXPECT_THAT(ontology.terms.at("x:B").subConcepts, ElementsAre(named("A")));
  EXPECT_THAT(ontology.terms.at("x:A").subConcepts, ElementsAre(named("D")));
  EXPECT_EQ(ontology.terms.at("x:p").existentials.size(), 5001);
}

TEST(Import, TakesTheIriOfTheOntologyAndNotOfOneItImports) {
  EXPECT_EQ(ontologyOf(":other a owl:Ontology . :own a owl:Ontology ; owl:imports :other .").iri, "x:own");
  EXPECT_THROW(ontologyOf(""), base::Error);
}

TEST(Hierarchy, FollowsDomainsInversesAndExistentials) {
  const base::ListedVersion version(
      itemsOf(":p rdfs:domain :A . :q owl:inverseOf :p . :r rdfs:subPropertyOf :q . :A owl:equivalentClass :B ."
              ":C rdfs:subClassOf [ owl:onProperty :p ; owl:someValuesFrom :D ] . :D rdfs:subClassOf :E . :r "
              "rdfs:domain :F ."));
  Hierarchy hierarchy(version);
  EXPECT_THAT(
      hierarchy.conceptsWithin(named("B")),
      UnorderedElementsAre(named("A"), named("B"), named("C"), subjectsOf("p"), objectsOf("q"), objectsOf("r")));
  const Successor successor = hierarchy.successorsAlong({"x:q", true}).at(0);
  EXPECT_THAT(successor.owners, ElementsAre(named("C")));
  EXPECT_TRUE(hierarchy.isMember(successor, named("E")));
  EXPECT_TRUE(hierarchy.isMember(successor, subjectsOf("q")));
  EXPECT_FALSE(hierarchy.isMember(successor, named("F")));
  EXPECT_FALSE(hierarchy.knows("x:Z"));
}

TEST(Hierarchy, KeepsOnlyTheWidestTransitiveRoles) {
  const base::ListedVersion version(itemsOf(
      ":a a owl:TransitiveProperty ; rdfs:subPropertyOf :b . :b a owl:TransitiveProperty ; rdfs:subPropertyOf :c ."
      ":d a owl:TransitiveProperty ; rdfs:subPropertyOf [ owl:inverseOf :c ] ."));
  EXPECT_THAT(Hierarchy(version).transitiveWithin({"x:c"}), ElementsAre(Role{"x:b"}, Role{"x:d", true}));
}

}  // namespace
}  // namespace coa::ontology
