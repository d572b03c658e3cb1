#include "text/nearest.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

namespace coa::text {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

const std::vector<std::string> kKnownNames = {"Dealer", "WarrantyClaim", "unitPrice", "unitsInStock", "Lot", "Product"};

TEST(NearestNames, ForgivesUsualSlips) {
  EXPECT_THAT(nearestNames("UNIT_PRICE", kKnownNames), ElementsAre("unitPrice"));
  EXPECT_THAT(nearestNames("Lto", kKnownNames), ElementsAre("Lot"));
  EXPECT_THAT(nearestNames("dealers", kKnownNames), ElementsAre("Dealer"));
  EXPECT_THAT(nearestNames("Claim", kKnownNames), ElementsAre("WarrantyClaim"));
}

TEST(NearestNames, ComparesHangulByJamo) {
  EXPECT_THAT(nearestNames("클래임", {"클럽임", "클레임", "대리점"}, 1), ElementsAre("클레임"));
  EXPECT_THAT(nearestNames("금엑", {"금속", "금액"}, 1), ElementsAre("금액"));
}

TEST(NearestNames, PutsTheBestFirstAndBreaksTiesByName) {
  EXPECT_THAT(nearestNames("name", {"surname", "names", "same", "game", "names"}),
              ElementsAre("names", "game", "same"));
}

TEST(NearestNames, OffersTwoWhenNoneIsNear) {
  EXPECT_THAT(nearestNames("xyzzy", kKnownNames), SizeIs(2));
  EXPECT_THAT(nearestNames("", kKnownNames), SizeIs(2));
  EXPECT_THAT(nearestNames(std::string(5'000'000, 'x'), kKnownNames), SizeIs(2));
  EXPECT_THAT(nearestNames("a", {}), IsEmpty());
  EXPECT_THAT(nearestNames("Lot", kKnownNames, 0), IsEmpty());
}

TEST(NearestNames, FindsOneAmongMany) {
  std::vector<std::string> known;
  known.reserve(100'000);
  for (int i = 0; i < 100'000; ++i) {
    known.push_back("column" + std::to_string(i));
  }
  EXPECT_THAT(nearestNames("colunm_73518", known, 1), ElementsAre("column73518"));
}

TEST(NearestNames, DoesNotDependOnTheOrderOfTheList) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    std::vector<std::string> known(30);
    for (std::string& name : known) {
      name.resize(1 + random() % 9);
      std::ranges::generate(name, [&] { return static_cast<char>('a' + random() % 4); });
    }
    const std::vector<std::string> first = nearestNames("abcdab", known);
    std::ranges::shuffle(known, random);
    ASSERT_EQ(nearestNames("abcdab", known), first);
  }
}

}  // namespace
}  // namespace coa::text
