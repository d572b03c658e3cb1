#include "mapping/template.h"

#include <gmock/gmock.h>

#include <random>

#include "base/error.h"
#include "rdf/percent_encoding.h"

namespace coa::mapping {
namespace {

TEST(Template, ReadsAndWritesEscapes) {
  const Template parsed = Template::parse(R"(a\{{x\}y}/{z})");
  EXPECT_THAT(parsed.fragments, testing::ElementsAre("a{", "/", ""));
  EXPECT_THAT(parsed.columns, testing::ElementsAre("x}y", "z"));
  EXPECT_EQ(parsed.text(), R"(a\{{x\}y}/{z})");
  EXPECT_THROW(Template::parse("{a"), base::Error);
}

TEST(Template, NeedsASeparatorBetweenValuesToBeInvertible) {
  EXPECT_TRUE(isInvertible({"t/", "/", ""}));
  EXPECT_FALSE(isInvertible({"t/", "-", ""}));
}

TEST(Template, MatchesOnlyTheEncodingThatItWrites) {
  EXPECT_THAT(invert({"t/", ""}, "t/a%2Fb"), testing::Optional(testing::ElementsAre("a/b")));
  EXPECT_FALSE(invert({"t/", ""}, "t/a%2fb"));
  EXPECT_FALSE(invert({"t/", ""}, "t/a/b"));
  EXPECT_FALSE(invert({"t/", ""}, "t/%00"));
}

TEST(Template, TellsApartWhatCannotMeet) {
  EXPECT_FALSE(mayOverlap({"t/", ""}, {"t/", "/", ""}));
  EXPECT_FALSE(mayOverlap({"t/a", ""}, {"t/b", ""}));
  EXPECT_TRUE(mayOverlap({"t/", "/x"}, {"t/a/", ""}));
}

TEST(Template, InvertsRandomValues) {
  const std::vector<std::string> pieces = {"a", "/", "%", " ", "-", "로트", "%2F", ".x"};
  const std::vector<std::string> fragments = {"t/", ".x/-", ".x"};
  std::mt19937 random(7);
  for (int round = 0; round < 500; ++round) {
    std::vector<std::string> values(2);
    std::string iri = fragments[0];
    for (std::size_t i = 0; i < values.size(); ++i) {
      for (auto length = random() % 4; length > 0; --length) {
        values[i] += pieces[random() % pieces.size()];
      }
      iri += rdf::encodeIriSegment(values[i]) + fragments[i + 1];
    }
    EXPECT_EQ(invert(fragments, iri), values) << iri;
    EXPECT_TRUE(mayOverlap(fragments, {iri})) << iri;
  }
}

}  // namespace
}  // namespace coa::mapping
