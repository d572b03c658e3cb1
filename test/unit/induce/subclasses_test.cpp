#include <gmock/gmock.h>

#include "induce/induced.h"

namespace coa::induce {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pair;

SourceTable childOf(const std::string& parent, const std::string& name, const ColumnNames& others) {
  return table(name, {"id"}, others, {join({"id"}, parent)});
}

TEST(Subclasses, ShareTheRootsRowIrisDownAChain) {
  const Induced induced({table("managers", {"staff_id"}, {"level"}, {join({"staff_id"}, "staff")}),
                         table("people", {"id"}, {"name"}), childOf("people", "staff", {"pay"})});
  EXPECT_THAT(induced.superClasses(), ElementsAre(Pair("Manager", "Staff"), Pair("Staff", "Person")));
  EXPECT_EQ(induced.rows("managers"), "people/{staff_id}");
  EXPECT_THAT(induced.properties("staff"), ElementsAre("pay", "idRef"));
  EXPECT_THAT(induced.properties("managers"), ElementsAre("staffId", "level", "staff"));
}

TEST(Subclasses, PutACompositeKeyInTheParentsOrder) {
  const Induced induced({table("p", {"a", "b"}), table("c", {"y", "x"}, {}, {join({"y", "x"}, "p", {"b", "a"})})});
  EXPECT_EQ(induced.rows("c"), "p/{x}/{y}");
}

TEST(Subclasses, AreRefusedWhereTwoColumnsWouldMerge) {
  const Induced induced({table("people", {"id"}, {"name"}), childOf("people", "artists", {"name"}),
                         childOf("people", "cooks", {"pay"}), childOf("people", "maids", {"pay"}),
                         childOf("people", "guests", {"room"}),
                         table("singers", {"artist_id"}, {"room"}, {join({"artist_id"}, "artists")})});
  EXPECT_THAT(induced.superClasses(), ElementsAre(Pair("Guest", "Person"), Pair("Singer", "Artist")));
  EXPECT_EQ(induced.rows("artists"), "artists/{id}");
  EXPECT_THAT(induced.properties("artists"), ElementsAre("id", "name", "idRef"));
  EXPECT_THAT(induced.proposal.notes, testing::Contains(HasSubstr("would merge two columns into :pay")));
}

TEST(Subclasses, AreRefusedWhereKeyColumnsCrossOver) {
  const Induced induced({table("p", {"a", "b"}), table("c", {"a", "b"}, {}, {join({"a", "b"}, "p", {"b", "a"})})});
  EXPECT_THAT(induced.superClasses(), IsEmpty());
}

TEST(Subclasses, NeedKeysThatPrintAlike) {
  SourceTable child = childOf("p", "c", {});
  child.columns[0].kind = schema::TypeKind::BigInt;
  EXPECT_THAT(Induced({table("p", {"id"}), child}).superClasses(), ElementsAre(Pair("C", "P")));
  child.columns[0].kind = schema::TypeKind::Numeric;
  EXPECT_THAT(Induced({table("p", {"id"}), child}).superClasses(), IsEmpty());
}

TEST(Subclasses, NeverFormACycle) {
  const Induced induced({table("a", {"x"}, {}, {join({"x"}, "b", {"y"})}),
                         table("b", {"y"}, {}, {join({"y"}, "a", {"x"})}), childOf("self", "self", {})});
  EXPECT_THAT(induced.superClasses(), ElementsAre(Pair("A", "B")));
}

TEST(Subclasses, OncePublishedStayAndANewClashingColumnGivesWay) {
  const SourceTable people = table("people", {"id"}, {"name"});
  const Induced before({people, childOf("people", "artists", {})});
  const Induced after({people, childOf("people", "artists", {"name"})}, before.terms);
  EXPECT_EQ(after.rows("artists"), "people/{id}");
  EXPECT_THAT(after.properties("artists"), ElementsAre("artistName", "idRef"));
}

TEST(Subclasses, OnceRefusedStayRefused) {
  const SourceTable people = table("people", {"id"}, {"name"});
  const Induced before({people, childOf("people", "artists", {"name"})});
  EXPECT_EQ(Induced({people, childOf("people", "artists", {})}, before.terms).rows("artists"), "artists/{id}");
}

TEST(Subclasses, FollowAJoinThatIsAddedLater) {
  const Induced before({table("people", {"id"}), table("artists", {"id"})});
  const Induced after({table("people", {"id"}), childOf("people", "artists", {})}, before.terms);
  EXPECT_THAT(after.superClasses(), ElementsAre(Pair("Artist", "Person")));
}

}  // namespace
}  // namespace coa::induce
