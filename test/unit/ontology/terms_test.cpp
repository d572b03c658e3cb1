#include "ontology/terms.h"

#include <gmock/gmock.h>

#include "base/listed_version.h"
#include "ontology/export.h"
#include "rdf/parsed_turtle.h"

namespace coa::ontology {
namespace {

using testing::ElementsAre;

constexpr const char* kHostileComment = "ends \"\"\" . <urn:a> <urn:b> <urn:c> .\r\n# \\";

Words lotWords() { return {kHostileComment, {"batch", "로트"}, {{"R", {"recalled", "리콜"}}}, "steward"}; }

Class lotClass() {
  return {"http://x/schema#로트", "로트", lotWords(), {"s", "a\"b"}, {"id"}, "a%22b", {"http://x/schema#Item"}};
}

Property statusProperty() { return {"http://x/schema#status", "status", PropertyKind::Literal, lotWords()}; }

Shape lotShape() {
  return {"http://x/shapes#로트",
          lotClass().iri,
          lotClass().table,
          {{.property = statusProperty().iri,
            .label = "status",
            .words = lotWords(),
            .columns = {"status"},
            .required = true,
            .datatype = std::string(rdf::kXsdString),
            .sqlType = "s.state",
            .allowedValues = {"R", "O"}},
           {.property = "http://x/schema#lotPartPart",
            .label = "lot part part",
            .columns = {"part_id"},
            .singleValued = false,
            .link = LinkTarget{"http://x/schema#Part", {"s", "parts"}, {"id"}, schema::TableName{"s", "lot_parts"}}}}};
}

TEST(OntologyTerms, SurviveStorage) {
  EXPECT_EQ(classFrom(lotClass().iri, toItem(lotClass()).definition), lotClass());
  EXPECT_EQ(propertyFrom(statusProperty().iri, toItem(statusProperty()).definition), statusProperty());
  EXPECT_EQ(shapeFrom(lotShape().iri, toItem(lotShape()).definition), lotShape());
}

TEST(OntologyTerms, AShapeMentionsItsTableClassAndProperties) {
  EXPECT_THAT(toItem(lotShape()).mentions,
              ElementsAre(R"("s"."a""b")", lotClass().iri, statusProperty().iri, "http://x/schema#lotPartPart"));
}

class OntologyExport : public testing::Test {
 protected:
  static std::string rdfs(const char* name) { return std::string(rdf::kRdfs) + name; }
  static std::string skos(const char* name) { return std::string(rdf::kSkos) + name; }
  static std::string sh(const char* name) { return std::string(rdf::kSh) + name; }

  const rdf::ParsedTurtle read{
      exportTurtle(base::ListedVersion({toItem(lotClass()), toItem(statusProperty()), toItem(lotShape())}))};
};

TEST_F(OntologyExport, HasClassesWithTheirWords) {
  const std::string lot = lotClass().iri;
  EXPECT_THAT(read.texts(lot, {std::string(rdf::kType)}), ElementsAre(std::string(rdf::kOwl) + "Class"));
  EXPECT_THAT(read.texts(lot, {rdfs("subClassOf")}), ElementsAre("http://x/schema#Item"));
  EXPECT_THAT(read.texts(lot, {rdfs("comment")}), ElementsAre(kHostileComment));
  EXPECT_THAT(read.texts(lot, {skos("altLabel")}), ElementsAre("batch", "로트"));
}

TEST_F(OntologyExport, GivesAPropertyNoGlobalDomainOrRange) {
  const std::string status = statusProperty().iri;
  EXPECT_THAT(read.texts(status, {std::string(rdf::kType)}), ElementsAre(std::string(rdf::kOwl) + "DatatypeProperty"));
  EXPECT_THAT(read.texts(status, {rdfs("domain")}), ElementsAre());
  EXPECT_THAT(read.texts(status, {rdfs("range")}), ElementsAre());
}

TEST_F(OntologyExport, PutsWhatDiffersPerTableOnTheShape) {
  const std::string shape = lotShape().iri;
  EXPECT_THAT(read.texts(shape, {sh("targetClass")}), ElementsAre(lotClass().iri));
  EXPECT_THAT(read.texts(shape, {sh("property"), sh("datatype")}), ElementsAre(rdf::kXsdString));
  EXPECT_THAT(read.texts(shape, {sh("property"), sh("class")}), ElementsAre("http://x/schema#Part"));
  EXPECT_THAT(read.texts(shape, {sh("property"), sh("minCount")}), ElementsAre("1"));
  EXPECT_THAT(read.texts(shape, {sh("property"), sh("maxCount")}), ElementsAre("1"));
  EXPECT_THAT(read.texts(shape, {sh("property"), sh("in"), std::string(rdf::kFirst)}), ElementsAre("R"));
  EXPECT_THAT(read.texts(shape, {sh("property"), "urn:coa:schema#meaning", skos("prefLabel")}),
              ElementsAre("recalled"));
}

}  // namespace
}  // namespace coa::ontology
