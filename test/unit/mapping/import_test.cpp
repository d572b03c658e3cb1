#include "mapping/import.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "base/listed_version.h"
#include "mapping/export.h"
#include "mapping/published_tables.h"

namespace coa::mapping {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// One table, s.t, and one query over it.
class OneTableSource final : public SqlSource {
 public:
  std::optional<SourceTable> findTable(const std::vector<std::string>& parts) override {
    ++calls;
    const SourceTable table{{"s", "t"}, {"id", "Mixed", "UPPER", "Twin", "twIN", "a\"b", "{x}"}};
    return parts.back() == "t" ? std::optional(table) : std::nullopt;
  }

  SqlQuery describeQuery(const std::string& sql) override {
    ++calls;
    return {
        .text = sql,
        .tables = {{"s", "t"}},
        .columns = {{"id", {{"(", " + 1)"}, {{0, "id"}}, schema::TypeKind::BigInt}}, {"spare", {{}, {{0, "Twin"}}}}},
        .joins = {{{0, "id"}, {0, "UPPER"}}},
        .conditions = {{{"", " > 'a'"}, {{0, "Mixed"}}, schema::TypeKind::Boolean}}};
  }

  int calls = 0;
};

constexpr std::string_view kImportPrefixes = "@prefix rr: <http://www.w3.org/ns/r2rml#> . @prefix : <http://x/> .\n";

MappingChange importedBody(const std::string& body) {
  OneTableSource source;
  return importMapping(std::string(kImportPrefixes) + body, {}, base::ListedVersion({}), source);
}

std::string mapWithObject(const std::string& object, const std::string& table = "rr:tableName 't'") {
  return ":m rr:logicalTable [" + table + "]; rr:subject :s; rr:predicateObjectMap [rr:predicate :p; rr:objectMap [" +
         object + "]] .";
}

// Or the error's message.
std::string objectValue(const std::string& object, const std::string& table = "rr:tableName 't'") {
  try {
    const TermMap term = importedBody(mapWithObject(object, table)).maps.at(0).predicateObjects.at(0).object;
    return term.value + (term.language.empty() ? "" : '@' + term.language);
  } catch (const base::Error& error) {
    return error.message();
  }
}

TEST(ImportMapping, ResolvesColumnsInAnotherCaseWhereOnlyOneFits) {
  EXPECT_EQ(objectValue("rr:column 'ID'"), "id");
  EXPECT_EQ(objectValue("rr:column 'mixed'"), "Mixed");
  EXPECT_EQ(objectValue("rr:column 'Twin'"), "Twin");
  EXPECT_EQ(objectValue(R"(rr:column ' "a""b" ')"), "a\"b");
  EXPECT_THAT(objectValue("rr:column 'twin'"), HasSubstr("ambiguous"));
  EXPECT_THAT(objectValue(R"(rr:column '"mixed"')"), HasSubstr("does not exist"));
}

TEST(ImportMapping, OnlyFoldsForATableInQuotes) {
  EXPECT_EQ(objectValue("rr:column 'upper'", R"(rr:tableName '"t"')"), "UPPER");
  EXPECT_THAT(objectValue("rr:column 'Mixed'", R"(rr:tableName '"t"')"), HasSubstr("does not exist"));
}

TEST(ImportMapping, PutsTheBaseBeforeTemplatesThatCannotBeAbsolute) {
  EXPECT_EQ(objectValue("rr:template '{id}'"), "http://x/{id}");
  EXPECT_EQ(objectValue("rr:template 'a/b:{id}'"), "http://x/a/b:{id}");
  EXPECT_EQ(objectValue("rr:template 'urn:{id}'"), "urn:{id}");
  EXPECT_EQ(objectValue("rr:template '{id}://host'"), "{id}://host");
  EXPECT_EQ(objectValue(R"(rr:template '{"\\{x\\}"}'; rr:termType rr:Literal)"), R"({\{x\}})");
}

TEST(ImportMapping, ChecksLanguageTags) {
  for (const std::string tag : {"en", "haw", "zh-hant-tw", "de-1996", "x-a", "en-x-a", "i-klingon"}) {
    EXPECT_EQ(objectValue("rr:column 'id'; rr:language '" + tag + "'"), "id@" + tag);
  }
  for (const std::string tag :
       {"", "e", "x", "english", "en_US", "en-", "en--us", "en-a", "en-x", "12", "en-abcdefghi"}) {
    EXPECT_THAT(objectValue("rr:column 'id'; rr:language '" + tag + "'"), HasSubstr("not a language tag")) << tag;
  }
}

TEST(ImportMapping, WarnsOfWhatHasNoEffect) {
  const MappingChange change =
      importedBody(mapWithObject("rr:constant 'http://x/o'; rr:termType rr:IRI") + "\n:stray rr:column 'id' .");
  ASSERT_EQ(change.warnings.size(), 2);
  EXPECT_THAT(change.warnings[0].message(), HasSubstr("<http://x/m> at line 2: rr:termType has no effect"));
  EXPECT_THAT(change.warnings[1].message(), HasSubstr("line 3: this node belongs to no triples map"));
}

TEST(ImportMapping, NamesBlankMapsByContentEvenInACycle) {
  const auto map = [](const std::string& own, const std::string& other, const std::string& subject) {
    return own + " rr:logicalTable [rr:tableName 't']; rr:subject " + subject +
           "; rr:predicateObjectMap [rr:predicate :p; rr:objectMap [rr:parentTriplesMap " + other + "]] .";
  };
  const MappingChange first = importedBody(map("_:a", "_:b", ":one") + map("_:b", "_:a", ":two"));
  const MappingChange second = importedBody(map("_:y", "_:x", ":two") + map("_:x", "_:y", ":one"));
  ASSERT_EQ(first.maps.size(), 2);
  EXPECT_EQ(first.maps[0].name, second.maps.at(1).name);
  EXPECT_EQ(first.maps[0].predicateObjects.at(0).reference->parentMap, first.maps[1].name);
}

TEST(ImportMapping, AsksOnceForEachLogicalTable) {
  std::string document(kImportPrefixes);
  for (int i = 0; i < 50; ++i) {
    document += ":m" + std::to_string(i) + " rr:logicalTable [rr:sqlQuery 'q']; rr:subject :s .\n";
  }
  OneTableSource source;
  EXPECT_EQ(importMapping(document, {}, base::ListedVersion({}), source).maps.size(), 50);
  EXPECT_EQ(source.calls, 1);
}

TEST(ImportMapping, SurvivesStorageAndExport) {
  const TriplesMap map = importedBody(R"(:m rr:logicalTable [rr:sqlQuery 'q'];
      rr:subjectMap [rr:column 'id'; rr:graph :g];
      rr:predicateObjectMap [rr:predicateMap [rr:template 'p{id}']; rr:object 'o'@en; rr:graphMap [rr:column 'id']],
        [rr:predicate <http://www.w3.org/1999/02/22-rdf-syntax-ns#type>; rr:object :C] .)")
                             .maps.at(0);
  const base::Item item = toItem(map);
  EXPECT_THAT(item.mentions,
              testing::IsSupersetOf<std::string>({std::string(kAnyTerm), std::string(rdf::kType), "http://x/C"}));
  EXPECT_EQ(triplesMapFrom(item.name, item.definition).query, map.query);

  const base::ListedVersion version({item});
  OneTableSource source;
  const MappingChange again = importMapping(exportTurtle(version), {.base = "http://other/"}, version, source);
  EXPECT_EQ(toItem(again.maps.at(0)).definition, item.definition);
  EXPECT_THAT(publishedTables(version).at({"s", "t"}), ElementsAre("Mixed", "UPPER", "id"));
}

}  // namespace
}  // namespace coa::mapping
