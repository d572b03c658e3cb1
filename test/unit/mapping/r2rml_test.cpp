#include "mapping/r2rml.h"

#include <gmock/gmock.h>

#include "base/listed_version.h"
#include "mapping/export.h"
#include "rdf/parsed_turtle.h"

namespace coa::mapping {
namespace {

using testing::ElementsAre;

TriplesMap keyedMap() {
  return {.name = "urn:keyed",
          .table = {"My Schema", "고객\"s"},
          .assertedKeys = {{"a{b}"}},
          .subject = {TermMap::Source::Template, rdf::TermKind::Iri, R"(http://x/c/{a\{b\}})"},
          .classes = {"urn:Customer"},
          .predicateObjects = {
              {{.value = "urn:name"}, {TermMap::Source::Column, rdf::TermKind::Literal, "Name", "", "ko"}},
              {.predicate = {.value = "urn:note"}, .reference = Reference{"urn:keyless", {{"n", "code"}}}}}};
}

TriplesMap keylessMap() {
  return {.name = "urn:keyless",
          .table = {"s", "notes"},
          .subject = {TermMap::Source::Row, rdf::TermKind::Blank},
          .predicateObjects = {{{.value = "urn:row"}, {TermMap::Source::Column, rdf::TermKind::Literal, "row_1"}}}};
}

TriplesMap junctionMap() {
  return {.name = "urn:junction",
          .table = {"s", "j"},
          .subjectReference = Reference{"urn:keyed", {{"subject_1", "a{b}"}}},
          .predicateObjects = {{.predicate = {.value = "urn:p"}, .reference = Reference{"urn:keyed", {{"far", "n"}}}}}};
}

TEST(StoredTriplesMap, ComesBackWhole) {
  for (const TriplesMap& map : {keyedMap(), keylessMap(), junctionMap()}) {
    const TriplesMap read = triplesMapFrom(map.name, toItem(map).definition);
    EXPECT_EQ(std::tie(read.table, read.assertedKeys, read.subject, read.subjectReference, read.classes),
              std::tie(map.table, map.assertedKeys, map.subject, map.subjectReference, map.classes));
    EXPECT_TRUE(std::ranges::equal(read.predicateObjects, map.predicateObjects, [](const auto& a, const auto& b) {
      return std::tie(a.predicate, a.object, a.reference) == std::tie(b.predicate, b.object, b.reference);
    }));
  }
}

TEST(StoredTriplesMap, MentionsTypeOnlyWithAClass) {
  EXPECT_THAT(toItem(keyedMap()).mentions,
              testing::IsSupersetOf<std::string>({"urn:Customer", "urn:name", "urn:note", std::string(rdf::kType)}));
  EXPECT_THAT(toItem(keylessMap()).mentions, ElementsAre("urn:row"));
}

std::vector<std::string> exported(const std::string& map, std::vector<std::string> path) {
  for (std::string& step : path) {
    step.insert(0, rdf::kRr);
  }
  const base::ListedVersion version({toItem(keyedMap()), toItem(keylessMap()), toItem(junctionMap())});
  return rdf::ParsedTurtle(exportTurtle(version)).texts(map, path);
}

TEST(MappingExport, DelimitsEveryIdentifier) {
  EXPECT_THAT(exported("urn:keyed", {"logicalTable", "tableName"}), ElementsAre(R"("My Schema"."고객""s")"));
  EXPECT_THAT(exported("urn:keyed", {"subjectMap", "template"}), ElementsAre(R"(http://x/c/{"a\{b\}"})"));
  EXPECT_THAT(exported("urn:keyed", {"predicateObjectMap", "objectMap", "column"}), ElementsAre(R"("Name")"));
  EXPECT_THAT(exported("urn:keyed", {"predicateObjectMap", "objectMap", "language"}), ElementsAre("ko"));
  EXPECT_THAT(exported("urn:keyed", {"predicateObjectMap", "objectMap", "joinCondition", "parent"}),
              ElementsAre(R"("code")"));
}

TEST(MappingExport, NumbersKeylessRowsAndKeepsTheColumnsOthersJoinTo) {
  EXPECT_THAT(exported("urn:keyless", {"logicalTable", "sqlQuery"}),
              ElementsAre(R"(SELECT t."code", t."row_1", row_number() OVER (ORDER BY )"
                          R"(CAST(ROW(t."code", t."row_1") AS text)) AS "row_2" FROM "s"."notes" AS t)"));
  EXPECT_THAT(exported("urn:keyless", {"subjectMap", "template"}), ElementsAre(R"(urn:keyless/{"row_2"})"));
  EXPECT_THAT(exported("urn:keyless", {"subjectMap", "termType"}), ElementsAre(std::string(rdf::kRr) + "BlankNode"));
}

TEST(MappingExport, JoinsAJunctionToItsSubject) {
  EXPECT_THAT(
      exported("urn:junction", {"logicalTable", "sqlQuery"}),
      ElementsAre(R"(SELECT child."far", child."subject_1", parent."a{b}" AS "subject_2" FROM "s"."j" AS child )"
                  R"(JOIN "My Schema"."고객""s" AS parent ON child."subject_1" = parent."a{b}")"));
  EXPECT_THAT(exported("urn:junction", {"subjectMap", "template"}), ElementsAre(R"(http://x/c/{"subject_2"})"));
}

}  // namespace
}  // namespace coa::mapping
