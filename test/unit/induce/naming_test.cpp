#include <gmock/gmock.h>

#include "induce/induced.h"

namespace coa::induce {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(InducedRows, HaveOneEncodedSegmentPerKeyColumn) {
  const Induced induced({table("invoice_lines", {"id"}), table("a/b {c}", {"x", "y{"}), table("고객", {"번호"})});
  EXPECT_EQ(induced.rows("invoice_lines"), "invoice_lines/{id}");
  EXPECT_EQ(induced.rows("a/b {c}"), R"(a%2Fb%20%7Bc%7D/{x}/{y\{})");
  EXPECT_EQ(induced.rows("고객"), "고객/{번호}");
}

TEST(InducedRows, UseThePrimaryKeyThenAStewardsThenAUniqueNotNullOne) {
  SourceTable t = table("t", {"id"}, {"code", "nullable", "vouched"});
  t.columns[1].notNull = true;
  t.keys = {{{"nullable"}}, {{"code"}}, {.columns = {"vouched"}, .bySteward = true}, {{"id"}, true}};
  EXPECT_THAT(Induced({t}).mapOf("t").assertedKeys, ElementsAre(ColumnNames{"vouched"}));
  for (const char* expected : {"t/{id}", "t/{vouched}", "t/{code}"}) {
    EXPECT_EQ(Induced({t}).rows("t"), expected);
    t.keys.pop_back();
  }
  EXPECT_EQ(Induced({t}).mapOf("t").subject.source, mapping::TermMap::Source::Row);
}

TEST(InducedRows, NeverShowAKeyColumnThatIsNotApproved) {
  SourceTable people = table("people", {"ssn"}, {"name"});
  people.columns.erase(people.columns.begin());
  EXPECT_EQ(Induced({people}).mapOf("people").subject.source, mapping::TermMap::Source::Row);
}

TEST(InducedClasses, ThatClashAreQualifiedBySchema) {
  const Induced induced({table("hr.order", {"id"}), table("sales.orders", {"id"}), table("sales.items", {"id"})});
  EXPECT_EQ(induced.className("hr.order"), "HrOrder");
  EXPECT_EQ(induced.className("sales.orders"), "SalesOrder");
  EXPECT_EQ(induced.rows("sales.orders"), "sales/orders/{id}");
  EXPECT_EQ(induced.rows("sales.items"), "items/{id}");
}

TEST(InducedClasses, ThatClashInOneSchemaStillDiffer) {
  const Induced induced({table("Category", {"id"}), table("categories", {"id"}), table("category", {"code"})});
  EXPECT_EQ(induced.className("Category"), "Category");
  EXPECT_EQ(induced.className("categories"), "Categories");
  EXPECT_EQ(induced.className("category"), "CategoryCode");
}

TEST(InducedRows, OfATableNamedLikeASchemaDoNotCollideWithThatSchemas) {
  const Induced induced(
      {table("hr.orders", {"id"}), table("sales.orders", {"id"}), table("s.sales", {"a", "b"}), table("s.hr", {"id"})});
  EXPECT_EQ(induced.rows("s.sales"), "s/sales/{a}/{b}");
  EXPECT_EQ(induced.rows("s.hr"), "hr/{id}");
}

TEST(InducedLinks, LoseTheirEndingOrGainRef) {
  const Induced induced(
      {table("addresses", {"id"}, {"address"}), table("paper", {"id"}),
       table("t", {}, {"support_rep_id", "reports_to", "address_id", "ZipCode", "paperid", "paid"},
             {join({"support_rep_id"}, "paper"), join({"reports_to"}, "paper"), join({"address_id"}, "addresses"),
              join({"ZipCode"}, "paper"), join({"paperid"}, "paper"), join({"paid"}, "paper")})});
  EXPECT_THAT(induced.properties("t"),
              ElementsAre("supportRepId", "reportsTo", "addressId", "zipCode", "paperid", "paid", "supportRep",
                          "reportsToRef", "addressRef", "zip", "paper", "paidRef"));
}

TEST(InducedLinks, OfSeveralColumnsAreNamedAfterTheParent) {
  const SourceTable lines = table("order_lines", {"a", "b"});
  const SourceJoin first = join({"x", "y"}, "order_lines", {"a", "b"});
  const SourceJoin second = join({"x", "z"}, "order_lines", {"a", "b"});
  EXPECT_THAT(Induced({lines, table("t", {"id"}, {"x", "y"}, {first})}).properties("t"), Contains("orderLine"));
  EXPECT_THAT(Induced({lines, table("t", {"id"}, {"x", "y", "z"}, {first, second})}).properties("t"),
              ElementsAre("id", "x", "y", "z", "orderLineXY", "orderLineXZ"));
}

TEST(InducedLinks, FromOneColumnToTwoParentsAreToldApart) {
  const Induced induced(
      {table("people", {"id"}), table("firms", {"id"}),
       table("t", {"id"}, {"owner_id"}, {join({"owner_id"}, "people"), join({"owner_id"}, "firms")})});
  EXPECT_THAT(induced.properties("t"), ElementsAre("id", "ownerId", "ownerPerson", "ownerFirm"));
}

TEST(InducedLinks, ToAMissingTableLeaveAPlainValue) {
  const Induced induced({table("t", {"id"}, {"secret_id"}, {join({"secret_id"}, "secrets")})});
  EXPECT_THAT(induced.properties("t"), ElementsAre("id", "secretId"));
  EXPECT_THAT(induced.proposal.notes, ElementsAre(HasSubstr("is not a link")));
}

TEST(InducedLiterals, ThatClashInOneTableStayApart) {
  EXPECT_THAT(Induced({table("t", {}, {"unit_price", "unitPrice", "UNIT PRICE"})}).properties("t"),
              ElementsAre("unitPrice_unit_price", "unitPrice", "unitPrice_unit_price_2"));
}

TEST(InducedJunctions, LinkBothWays) {
  const Induced induced({table("playlist", {"id"}), table("track", {"id"}),
                         table("playlist_track", {"playlist_id", "track_id"}, {},
                               {join({"playlist_id"}, "playlist"), join({"track_id"}, "track")})});
  EXPECT_THAT(induced.shortcuts(),
              ElementsAre("playlistTrackTrack: Playlist -> Track", "playlistTrackPlaylist: Track -> Playlist"));
}

TEST(InducedJunctions, MayJoinATableToItselfOrShareATenant) {
  const Induced friends({table("people", {"id"}), table("follows", {}, {"fan_id", "idol"},
                                                        {join({"fan_id"}, "people"), join({"idol"}, "people")})});
  EXPECT_THAT(friends.shortcuts(), ElementsAre("followIdol: Person -> Person", "followFan: Person -> Person"));
  const Induced tenants(
      {table("tenants", {"id"}), table("posts", {"t", "id"}), table("tags", {"t", "id"}),
       table("post_tags", {"t", "p", "g"}, {},
             {join({"t"}, "tenants"), join({"t", "p"}, "posts", {"t", "id"}), join({"t", "g"}, "tags", {"t", "id"})})});
  EXPECT_THAT(tenants.shortcuts(), ElementsAre("postTagTag: Post -> Tag", "postTagPost: Tag -> Post"));
}

TEST(InducedJunctions, MustBePure) {
  const std::vector<SourceJoin> joins = {join({"a_id"}, "a"), join({"b_id"}, "b")};
  for (const SourceTable& impure :
       {table("j", {"a_id", "b_id"}, {"amount"}, joins), table("j", {"a_id"}, {"b_id"}, joins)}) {
    EXPECT_THAT(Induced({table("a", {"id"}), table("b", {"id"}), impure}).shortcuts(), IsEmpty());
  }
}

TEST(PublishedNames, OutlastANewTableThatClashes) {
  const Induced before({table("sales.orders", {"id"})});
  const Induced after({table("hr.orders", {"id"}), table("sales.orders", {"id"})}, before.terms);
  EXPECT_EQ(after.className("sales.orders"), "Order");
  EXPECT_EQ(after.rows("sales.orders"), "orders/{id}");
  EXPECT_EQ(after.className("hr.orders"), "HrOrder");
  const Induced alone({table("hr.orders", {"id"})}, after.terms);
  EXPECT_EQ(alone.className("hr.orders"), "HrOrder");
  EXPECT_EQ(alone.rows("hr.orders"), "hr/orders/{id}");
}

TEST(PublishedNames, OutlastANewColumnThatClashes) {
  const SourceTable t = table("t", {"id"}, {"boss_id"}, {join({"boss_id"}, "t")});
  const Induced after({t, table("u", {"id"}, {"boss"})}, Induced({t}).terms);
  EXPECT_THAT(after.properties("t"), ElementsAre("id", "bossId", "boss"));
  EXPECT_THAT(after.properties("u"), ElementsAre("id", "bossValue"));
}

}  // namespace
}  // namespace coa::induce
